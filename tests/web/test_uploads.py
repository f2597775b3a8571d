import io

import pytest
from werkzeug.exceptions import NotFound

from propcast.web.uploads import UPLOAD_BYTES, Shelf


def test_the_longest_unused_item_makes_room():
    shelf = Shelf(room=10)
    first, second = shelf.put("first", 4), shelf.put("second", 4)
    shelf.get(first, str)
    shelf.put("third", 4)
    assert shelf.get(first, str) == "first"
    with pytest.raises(NotFound):
        shelf.get(second, str)


def test_items_expire():
    shelf = Shelf(seconds=0)
    with pytest.raises(NotFound, match="Upload it again"):
        shelf.get(shelf.put("item", 1), str)


def test_a_token_opens_only_its_own_page(client):
    address = client.post("/table", data={"pasted": "C,H\n50,6"}).location
    assert client.get(address.replace("/table/", "/training/")).status_code == 404


def test_a_large_upload_is_refused_with_the_limit(client):
    answer = client.post("/table", data={"file": (io.BytesIO(bytes(UPLOAD_BYTES + 1)), "large.csv")})
    assert answer.status_code == 413 and "up to 50 MB" in answer.text


@pytest.mark.parametrize("path", ["/table", "/train"])
def test_nothing_and_both_are_asked_about(client, path):
    assert "Choose a file" in client.post(path).text
    answer = client.post(path, data={"file": (io.BytesIO(b"a"), "a.csv"), "pasted": "kept rows"})
    assert "Give one of them" in answer.text and "kept rows" in answer.text


def test_a_damaged_model_is_named_as_the_user_knows_it(client):
    answer = client.post("/table", data={"pasted": "x\n1", "model": (io.BytesIO(b"junk"), "mine.propcast")})
    assert 'role="alert">mine.propcast is damaged' in answer.text
