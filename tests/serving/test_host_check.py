import pytest

from regplane.components.hosts.dash.server import create_app

NGINX = {"Host": "127.0.0.1:8050", "X-Forwarded-Host": "stats.example", "X-Forwarded-For": "::2"}
PASSED_ON = NGINX | {"Host": "stats.example"}
PROXY = {"REGPLANE_PROXIES": "1"}
PUBLIC = {"REGPLANE_PUBLIC_URL": "https://stats.example/regplane"}


@pytest.mark.parametrize(
    ("listening", "variables", "headers", "status"),
    [
        *[
            ("127.0.0.1", {}, {"Host": host}, 200)
            for host in ("127.0.0.1:8050", "LOCALHOST", "[::1]:80", "a.localhost.", "0.0.0.0:1")
        ],
        *[
            ("127.0.0.1", {}, {"Host": host}, 400)
            for host in ("other.example", "localhost.other.example", "127.0.0.1.example")
        ],
        ("::1", {}, {"Host": "other.example"}, 400),
        ("0.0.0.0", {}, {"Host": "laptop.example"}, 200),
        ("127.0.0.1", PROXY, NGINX, 200),
        ("127.0.0.1", PROXY, PASSED_ON, 200),
        ("127.0.0.1", PROXY, {"Host": "other.example"}, 400),
        ("127.0.0.1", {}, PASSED_ON, 400),
        ("127.0.0.1", PUBLIC, {"Host": "stats.example"}, 200),
        ("127.0.0.1", PUBLIC, {"Host": "other.example"}, 400),
    ],
)
@pytest.mark.parametrize("under_gunicorn", [False, True])
def test_a_server_on_loopback_answers_only_to_its_own_names(
    tmp_path, monkeypatch, listening, variables, headers, status, under_gunicorn
):
    for variable in variables.items():
        monkeypatch.setenv(*variable)
    server = create_app(tmp_path, None if under_gunicorn else listening).server
    environ = {"SERVER_NAME": listening if under_gunicorn else "waitress.invalid"}
    visitor = server.test_client(use_cookies=False)
    for path in ("/healthz", "/join", "/assets/icon.svg"):
        with visitor.get(path, headers=headers, environ_overrides=environ) as response:
            assert response.status_code == status


def test_the_content_policy_allows_no_eval(client):
    assert "eval" not in client.get("/").headers["Content-Security-Policy"]
