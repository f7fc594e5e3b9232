"""Print docs/commands.md from the real help."""

import typer.main

from pokeclass.cli import make_app

INTRODUCTION = """# Commands

`make docs` generates this page from the help. An option means the same in every command.
"""


def sections(command, name, parent=None):
    context = command.context_class(
        command, parent, name, terminal_width=96, **command.context_settings
    )
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child_name, child in getattr(command, "commands", {}).items():
        yield from sections(child, child_name, context)


def page():
    return "\n".join([INTRODUCTION, *sections(typer.main.get_command(make_app()), "pokeclass")])


if __name__ == "__main__":
    print(page(), end="")
