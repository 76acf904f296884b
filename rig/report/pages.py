"""Renders the HTML templates."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from rig.schema.money import Amount, show

SMALLEST_SHARE = 0.0001


def percent(share: float | None) -> str:
    """Returns the share as text, never rounded to all or to none."""
    if share is None:
        return ""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(max(share, SMALLEST_SHARE), 1 - SMALLEST_SHARE):.2%}"


def _money(amount: Amount | None) -> str:
    if amount is None:
        return ""
    return show(amount)


TEMPLATES = Environment(
    loader=PackageLoader("rig.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters["money"] = _money
TEMPLATES.filters["percent"] = percent


@cache
def _templates_of(package: str) -> Environment:
    return TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(package), PackageLoader("rig.report")]))


def render_part(package: str, template: str, **values: object) -> str:
    """Renders a template from a package's own `templates` folder. It may import the shared ones."""
    return _templates_of(package).get_template(template).render(values)
