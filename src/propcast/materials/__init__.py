"""What a thing is: names, structures, mixtures, fuel analyses and features."""
