import shlex
import signal
import sys

import click

from mteval.cli.options import port_option


@click.command("demo")
@port_option
def command(port: int) -> None:
    """Try mteval on a sample campaign. It leaves your own database alone."""
    click.echo("Preparing the demo: simulated annotators are judging model-written texts.", err=True)
    from mteval.demo.campaigns import CAMPAIGN, prepare_demo, scratch_database
    from mteval.web.server import Server

    _exit_cleanly_on_signals()
    with scratch_database() as database:
        server = Server(database, "127.0.0.1", port)
        link = prepare_demo(database)
        report = shlex.join(["mteval", "report", CAMPAIGN, "--db", str(database)])
        click.echo(
            f"\nJudge the translations that are left (German to English; you need no German):\n"
            f"  {link.url(server.url)}\n\n"
            f"See agreement, the ranking and BLEU, in another terminal:\n"
            f"  {report}\n\n"
            f"Stop with Ctrl+C. That removes the demo's database, with your judgments."
        )
        server.run()


def _exit_cleanly_on_signals() -> None:
    """By default, `kill` or a closed terminal would leave the scratch database behind."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())
