import pytest

POST = {"path": "/table", "data": {"pasted": "material,T\nreline,300"}}


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "127.0.0.1.example.org:8350", ""])
@pytest.mark.parametrize("path", ["/", "/api/hhv?C=50&H=6", "/static/page.css"])
def test_other_host_names_are_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.org"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "http://localhost.example.org"},
        {"Origin": "null"},
        {"Referer": "http://example.org/http://localhost/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_posts_from_other_sites_are_refused(client, headers):
    assert client.post(**POST, headers=headers).status_code == 403


@pytest.mark.parametrize("headers", [{}, {"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}])
def test_posts_from_the_page_and_from_scripts_are_taken(client, headers):
    assert client.post(**POST, headers=headers).status_code == 303


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("image", 403), ("script", 403), ("iframe", 403)])
def test_another_site_may_link_to_the_page_but_not_load_it(client, use, status):
    assert client.get("/fuel", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code == status


def test_no_route_reads_a_file_of_the_server(client, tmp_path):
    (path := tmp_path / "private.csv").write_text("T,viscosity,inside\n300,50,1\n")
    answers = [
        client.get("/", query_string={"material": "reline", "measured": path}),
        client.get("/screen", query_string={"property": "viscosity", "bound": 50, "cations": path}),
        client.post("/api/predict", json={"material": "reline", "property": "viscosity", "measured": str(path)}),
        client.post("/api/predict", json={"material": "reline", "model": str(path)}),
        client.post("/table", data={"pasted": str(path)}, follow_redirects=True),
    ]
    assert [answer.status_code for answer in answers[:4]] == [400] * 4
    assert "0 of 1 row" in answers[4].text and not any(">inside<" in answer.text for answer in answers)
    assert client.get("/static/../app.py").status_code == 404
