"""Signing up and in, tokens, invitations and their limits."""

import email
import email.policy
import re
import socket
import time

import pytest
from aiosmtpd.controller import Controller
from serving import PASSWORD, Client, wait_for


def invite(server, address, role="member", **fields):
    admin = server.client("admin")
    return server.accept(
        admin.post("/api/invitations", {"email": address, "role": role, **fields})["link"]
    )


def test_the_first_start_prints_a_link_that_works_once(serve):
    server = serve()
    link = re.search(r"http\S+/setup#\w+", server.greeting)[0]
    assert server.client().post("/api/auth/link", {"token": link.split("#")[1]})["kind"] == "setup"
    admin = server.accept(link, email=" Root@Example.Test", name="Root")
    assert (admin.user["role"], admin.user["email"]) == ("admin", "root@example.test")
    again = {
        "token": link.split("#")[1],
        "password": PASSWORD,
        "email": "b@example.test",
        "name": "B",
    }
    server.client().post("/api/auth/accept", again, expect=404)
    server.stop()
    server.start()
    assert "#" not in server.greeting
    assert server.sign_in("ROOT@example.test").user["id"] == admin.user["id"]


def test_sign_up_is_closed_unless_a_setting_opens_it(server, serve):
    account = {"email": "new@example.test", "name": "New", "password": PASSWORD}
    server.client().post("/api/auth/register", account, expect=403)
    client = serve("--open-signup").client()
    client.post("/api/auth/register", {**account, "role": "admin"}, expect=400)
    assert (
        "at least 10"
        in client.post("/api/auth/register", {**account, "password": "short"}, 400)["detail"]
    )
    client.post("/api/auth/register", {**account, "email": "a@b\r\nBcc: c@d"}, expect=400)
    assert client.post("/api/auth/register", account, expect=201)["user"]["role"] == "member"
    client.post("/api/auth/register", account, expect=409)


def test_a_session_needs_its_csrf_token_and_ends_at_logout(server):
    invite(server, "session@example.test")
    client = server.client()
    reply = client.request(
        "POST", "/api/auth/login", {"email": "session@example.test", "password": PASSWORD}
    )
    assert (
        "HttpOnly; SameSite=Lax" in reply.headers["Set-Cookie"]
        and "Secure" not in reply.headers["Set-Cookie"]
    )
    cookie = {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}
    for wrong in [
        {"X-CSRF-Token": None},
        {"X-CSRF-Token": "0" * 32},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        client.post("/api/tokens", {"name": "x"}, expect=403, headers=wrong)
    client.post("/api/tokens", {"name": "x"})
    Client(server, cookie["Cookie"].split("=")[1]).get("/api/tokens", expect=401)
    server.client().get("/api/tokens", headers=cookie)
    client.post("/api/auth/logout")
    server.client().get("/api/tokens", headers=cookie, expect=401)


def test_sessions_and_tokens_run_out(server):
    client = invite(server, "brief@example.test")
    program = Client(
        server, client.post("/api/tokens", {"name": "x", "expires_in_days": 1})["token"]
    )
    server.sql(f"UPDATE credentials SET expires_at = 1 WHERE user_id = '{program.user['id']}'")
    assert [caller.request("GET", "/api/tokens").status_code for caller in (client, program)] == [
        401,
        401,
    ]


def test_a_token_works_three_ways_until_it_is_revoked_and_no_secret_is_stored(server):
    client = invite(server, "tokens@example.test")
    made = client.post("/api/tokens", {"name": "ci"})
    token = made["token"]
    ways = [
        {"headers": {"Authorization": f"bearer {token}"}},
        {"headers": {"X-Auth-Token": token}},
        {"auth": ("any", token)},
    ]
    for way in ways:
        assert server.client().get("/api/tokens", **way)["items"][0]["name"] == "ci"
    stored = str(server.sql("SELECT * FROM credentials") + server.sql("SELECT * FROM users")) + str(
        server.log()
    )
    assert "$argon2id$" in stored
    assert not any(
        secret in stored
        for secret in (token[6:], PASSWORD, client.session.cookies["assay_session"])
    )
    server.client("member").delete(f"/api/tokens/{made['id']}", expect=404)
    client.delete(f"/api/tokens/{made['id']}")
    for way in ways:
        server.client().get("/api/tokens", expect=401, **way)


def test_a_new_password_ends_the_other_sessions(server):
    first = invite(server, "change@example.test")
    second = server.sign_in("change@example.test")
    change = {"current_password": PASSWORD, "new_password": "caf\u00e9 au lait, please"}
    second.post("/api/auth/change-password", {**change, "current_password": "wrong"}, expect=403)
    second.post("/api/auth/change-password", change)
    first.get("/api/tokens", expect=401)
    server.sign_in("change@example.test", "cafe\u0301 au lait, please")
    link = server.client("admin").post(f"/api/admin/users/{second.user['id']}/reset-password")[
        "link"
    ]
    assert server.accept(link).user["id"] == second.user["id"]
    second.get("/api/tokens", expect=401)


def test_an_admin_disables_others_but_cannot_lock_itself_out(server):
    admin, member = server.client("admin"), server.client("member")
    admin.patch(f"/api/admin/users/{member.user['id']}", {"is_disabled": True})
    member.get("/api/tokens", expect=401)
    admin.patch(f"/api/admin/users/{admin.user['id']}", {"role": "member"}, expect=409)
    entry = admin.get("/api/admin/audit", params={"subject": member.user["id"]})["items"][0]
    assert (entry["action"], entry["actor_id"], entry["details"]) == (
        "user.update",
        admin.user["id"],
        {"is_disabled": True},
    )


def test_an_employer_invites_only_colleagues(server):
    employer, other = server.client("employer"), server.client("employer")
    for more in [{"role": "admin"}, {"organisation_id": other.user["organisation_id"]}]:
        employer.post("/api/invitations", {"email": "x@example.test", **more}, expect=403)
    colleague = server.accept(
        employer.post("/api/invitations", {"email": "two@example.test"})["link"]
    )
    assert colleague.user["organisation_id"] == employer.user["organisation_id"]
    assert employer.post("/api/invitations", {"email": "two@example.test"})["link"] is None
    assert [len(client.get("/api/colleagues")["items"]) for client in (employer, other)] == [2, 1]

    # The same address elsewhere is another account, which the first inviter has no way into.
    elsewhere = server.accept(other.post("/api/invitations", {"email": "two@example.test"})["link"])
    login = {"email": "two@example.test", "password": PASSWORD}
    session = server.client().post("/api/auth/login", login)
    assert (session["user"]["id"], session["other_accounts"][0]["id"]) == (
        elsewhere.user["id"],
        colleague.user["id"],
    )
    assert (
        server.client().post("/api/auth/login", {**login, "account_id": colleague.user["id"]})[
            "user"
        ]
        == colleague.user
    )
    server.client().post(
        "/api/auth/login", {**login, "account_id": employer.user["id"]}, expect=401
    )


@pytest.mark.parametrize("proxies", [[], ["--trusted-proxies", "127.0.0.0/8"]])
def test_logins_are_limited_by_account_and_by_address(serve, proxies):
    client = serve("--login-rate", "1", *proxies).client()

    def log_in(name, chain="198.51.100.1"):
        body = {"email": f"{name}@example.test", "password": "x"}
        return client.request("POST", "/api/auth/login", body, headers={"X-Forwarded-For": chain})

    def attempt():
        minute = time.time() // 60
        statuses = [log_in(name).status_code for name in ["a", "a", *range(10)]]
        forged, other = log_in("b", "192.0.2.1, 198.51.100.1"), log_in("c", "198.51.100.2")
        return time.time() // 60 == minute and (statuses, forged, other)

    # The counts start again each minute.
    statuses, forged, other = attempt() or time.sleep(60 - time.time() % 60) or attempt()
    assert statuses == [401, 429] + [401] * 10
    assert forged.status_code == 429 and 0 < int(forged.headers["Retry-After"]) <= 61
    assert other.status_code == (401 if proxies else 429)


def test_behind_https_links_use_the_public_url_and_cookies_are_secure(serve):
    server = serve()
    own_url = server.url
    server.stop()
    server.flags = ["--public-url", "https://assay.example.test/"]
    server.start()
    server.url = own_url
    link = server.client("admin").post("/api/invitations", {"email": "tls@example.test"})["link"]
    assert link.startswith("https://assay.example.test/invitation#")
    reply = server.client().request(
        "POST", "/api/auth/accept", {"token": link.split("#")[1], "password": PASSWORD}
    )
    assert re.fullmatch(r"__Host-assay_session=\w+; .*; Secure", reply.headers["Set-Cookie"])


def test_an_invitation_is_mailed_once_the_mail_server_is_up(serve):
    received = []

    class Inbox:
        async def handle_DATA(self, _server, _session, envelope):
            received.append(envelope)
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = serve("--smtp-url", f"smtp://127.0.0.1:{port}", "--mail-from", "assay@example.test")
    invitation = server.client("admin").post("/api/invitations", {"email": "mail@example.test"})
    wait_for(lambda: any("tried again" in line["message"] for line in server.log()))
    mail_server = Controller(Inbox(), hostname="127.0.0.1", port=port)
    mail_server.start()
    wait_for(lambda: received)
    mail_server.stop()
    message = email.message_from_bytes(received[0].content, policy=email.policy.default)
    assert invitation["is_mailed"] and received[0].rcpt_tos == ["mail@example.test"]
    assert message["Subject"] == "Your invitation to assay"
    assert invitation["link"] in message.get_body(("plain",)).get_content()


def test_an_invitation_does_not_open_an_account_that_has_tokens(server):
    server.token("employer", "robot@example.test", "robots")
    colleague = server.client("employer", organisation="robots")
    assert colleague.post("/api/invitations", {"email": "robot@example.test"})["link"] is None
