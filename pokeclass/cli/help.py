"""Plain help, with the options in groups."""

from typing import Any

from typer.core import TyperCommand


class GroupedHelp(TyperCommand):
    """Typer groups options only in its Rich help, which is slow to load."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                title = getattr(parameter, "rich_help_panel", None)
                groups.setdefault(title or f"{parameter.param_type_name.title()}s", []).append(
                    record
                )
        for title, records in groups.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)
