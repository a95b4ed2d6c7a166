"""How the console words a remedy: as the field or the page that does what the option or command does."""

from mteval.errors import Remedy, worded

#: The label of the field that takes an option's values.
FIELDS = {
    "--map": "What cells stand for",
    "--column": "Columns’ titles",
    "--questions": "Only these questions",
    "--ignore": "Columns to pass over",
    "--sheet": "Sheet",
    "--encoding": "Encoding",
    "--hourly-rate": "Pay an hour",
    "--seconds": "Seconds a judgment",
    "--segments": "Segments that you have",
    "--source-language": "Source language",
    "--target-language": "Target language",
    "--categories": "Languages and categories",
    "--role": "Role",
    "add-metric --name": "The metric’s name",
    "add-metric --system": "Whose scores",
}
#: What stands for a whole option or command, and the preposition that it takes.
CONTROLS = {
    "--wide": ("with", "“It has a column for each annotator”"),
    "--replace": ("with", "“Store changed rows as corrections”"),
    "--judge-again": ("with", "“Judge identical translations again”"),
    "--lower-is-better": ("with", "“Lower is better”"),
    "--merge": ("with", "“Merge”"),
    "--pilot": ("with", "a pilot"),
    "--adjust-annotators": ("with", "“adjust”, at the top of the report,"),
    "suite update --system": ("under", "“Translations by” and its name"),
    "serve": ("with", "this server"),
    "invite": ("from", "the People page"),
    "import": ("on", "the Data page"),
    "add-metric": ("on", "the Data page"),
    "add-system": ("under", "“Add a system” on the Data page"),
    "sheet read CAMPAIGN FILE": ("under", "“Offline work”"),
    "sheet read --release": ("on", "the Data page, giving its empty rows to others"),
    "sheet read --replace": ("with", "“Store its answers even where it seems an older copy”"),
    "update": ("on", "the Settings page"),
    "remove-metric": ("on", "the Settings page"),
    "remove-system": ("under", "“Systems” on the Settings page"),
    "resume": ("with", "“Resume” on the Overview page"),
    "suite failures": ("on", "The Items page"),
    "suite update": ("under", "“Revise the suite” on the Data page"),
    "suite modules": ("under", "“Module check list” on the Data page"),
}


def for_console(message: str) -> str:
    return worded(message, on_a_page)


def on_a_page(remedy: Remedy) -> str:
    if remedy.setting:
        return "on the Settings page"
    name = f"{remedy.command} {remedy.option}".strip()
    if name in CONTROLS:
        preposition, control = CONTROLS[name]
        return f"{preposition} {control}" if remedy.preposition else control
    if name not in FIELDS:
        whose = f" of `mteval {remedy.command}`" if remedy.command and remedy.option else ""
        return f"{remedy}{whose} in a terminal"
    field = f"“{FIELDS[name]}”"
    if remedy.values:
        return f"{'as ' if remedy.preposition else ''}“{', '.join(remedy.values)}” under {field}"
    return f"under {field}" if remedy.preposition else field
