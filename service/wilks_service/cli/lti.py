"""`wilks lti`: the commands that register the LMSs which Wilks trusts and calls."""

import json
from typing import Annotated

import typer

from wilks_service.cli.console import database, print_rows

app = typer.Typer(help="Register LMSs, and rotate the key that signs for Wilks.", no_args_is_help=True)


@app.command()
def add(
    issuer: Annotated[str, typer.Option(help="The platform's `iss`.")],
    client_id: Annotated[str, typer.Option(help="The id that the platform gave Wilks.")],
    deployment: Annotated[list[str], typer.Option(help="A deployment's id. Repeat it for more.")],
    auth_url: Annotated[str, typer.Option(help="Where browsers are sent to authenticate.")],
    token_url: Annotated[str, typer.Option(help="Where Wilks gets a token to send scores with.")],
    jwks_url: Annotated[str, typer.Option(help="The platform's public keys.")],
    origin: Annotated[list[str] | None, typer.Option(help="A further site of the platform, as Canvas has.")] = None,
    audience: Annotated[str | None, typer.Option(help="For token requests, if it is not the token URL.")] = None,
) -> None:
    """Register a platform, or replace its registration. From then on every call needs a credential."""
    from wilks_engine.validation import parsed
    from wilks_schemas.lti import Platform
    from wilks_store.platforms import PlatformStore

    fields = {"issuer": issuer, "client_id": client_id, "deployments": deployment, "audience": audience}
    addresses = {"auth_url": auth_url, "token_url": token_url, "jwks_url": jwks_url, "origins": origin or []}
    with database() as engine:
        typer.echo(PlatformStore(engine).register(parsed(Platform, json.dumps(fields | addresses).encode())))


@app.command("list")
def list_platforms() -> None:
    """List the registered platforms, with the sites that Wilks may call."""
    from wilks_store.platforms import PlatformStore

    with database() as engine:
        platforms = PlatformStore(engine).registered()
    rows = [(name, p.issuer, p.client_id, " ".join(p.deployments), " ".join(p.sites)) for name, p in platforms.items()]
    print_rows(("id", "issuer", "client id", "deployments", "sites"), rows)


@app.command()
def remove(platform: Annotated[str, typer.Argument(metavar="ID", help="From `wilks lti list`.")]) -> None:
    """Refuse a platform's launches, end its sessions and stop calling it. Its courses stay."""
    from wilks_store.platforms import PlatformStore

    with database() as engine:
        PlatformStore(engine).remove(platform)


@app.command()
def rotate(
    now: Annotated[bool, typer.Option("--now", help="Withdraw the old keys at once, as after a leak.")] = False,
) -> None:
    """Publish a new signing key. It signs after an hour, and the old one stays published for a day."""
    from wilks_service.lti.signing import Signer

    with database() as engine:
        Signer(engine).rotate(at_once=now)
