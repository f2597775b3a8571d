"""Adam, gradient descent with a step size for each parameter (Kingma and Ba, 2015, arXiv:1412.6980)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Parameters = Mapping[str, NDArray[Any]]


class Adam:
    """Moves `parameters` in place by −rate · m̂ / (√v̂ + epsilon), m̂ and v̂ being running means of g and g²."""

    def __init__(self, parameters: Parameters, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8) -> None:
        self.parameters, self.beta1, self.beta2, self.epsilon, self.steps = parameters, beta1, beta2, epsilon, 0
        self.mean = {name: np.zeros_like(value) for name, value in parameters.items()}
        self.square = {name: np.zeros_like(value) for name, value in parameters.items()}

    def step(self, gradients: Parameters, rate: float) -> None:
        """One step downhill, given the loss's gradient by each parameter."""
        self.steps += 1
        first, second = 1 - self.beta1**self.steps, 1 - self.beta2**self.steps
        for name, gradient in gradients.items():
            mean, square, parameter = self.mean[name], self.square[name], self.parameters[name]
            mean += (1 - self.beta1) * (gradient - mean)
            square += (1 - self.beta2) * (gradient**2 - square)
            parameter -= rate / first * mean / (np.sqrt(square / second) + self.epsilon)
