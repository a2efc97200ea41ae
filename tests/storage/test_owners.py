import flask
import pytest

from regplane.components.hosts.dash.storage import owners


@pytest.fixture
def client():
    app = flask.Flask(__name__)
    app.get("/who", endpoint="who")(lambda: owners.owner() or "nobody")
    app.get("/ensure")(owners.ensure_owner)
    app.post("/change", endpoint="change")(lambda: owners.require_same_origin() or "changed")
    return app.test_client()


def test_asking_who_a_stranger_is_gives_them_no_cookie(client):
    response = client.get("/who")
    assert response.text == "nobody"
    assert "Set-Cookie" not in response.headers


def test_the_owner_is_a_hash_of_a_cookie_that_is_renewed(client):
    owner = client.get("/ensure").text
    cookie = client.get_cookie(owners.COOKIE)
    assert owner == owners.fingerprint(cookie.value) != cookie.value
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", False)
    again = client.get("/who")
    assert again.text == owner
    assert cookie.value in again.headers["Set-Cookie"]


def test_the_cookie_follows_https_and_a_prefix(client):
    header = client.get("/ensure", base_url="https://localhost/stats").headers["Set-Cookie"]
    assert "Secure" in header
    assert "Path=/stats" in header


def test_a_weak_cookie_is_no_identity(client):
    client.set_cookie(owners.COOKIE, "1")
    assert client.get("/who").text == "nobody"


def test_changes_need_the_header(client):
    assert client.post("/change").status_code == 403
    assert client.post("/change", headers={"X-Requested-With": "regplane"}).text == "changed"
