"""Finds browser features that are too new, in scripts, style sheets, templates and Python markup.

Each finder yields a place and the features that its code could mean. The place is at fault only if
all of them are too new.
"""

import ast
import json
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import tinycss2
from deno import find_deno_bin

from tests.browser_support.compatibility import Features

# Where a name's owner cannot be inferred, it is looked for among these.
EVERYDAY = (
    *(f"javascript.builtins.{name}" for name in ("Array", "String", "Map", "Set", "Promise")),
    *(f"javascript.builtins.{name}." for name in ("Object", "Number", "RegExp", "TypedArray")),
    *("api.Element.", "api.Node.", "api.Document.", "api.Window."),
    *("api.HTML", "api.Event", "api.Mouse", "api.Pointer", "api.Keyboard"),
    *("api.URL", "api.Abort", "api.DOM"),
    *("api.CanvasRenderingContext2D.", "api.Selection.", "api.Range.", "api.CSSStyle"),
)


def too_new(files):
    """Maps each feature that is too new to where it is used and who lacks it."""
    scripts = [str(file) for file in files if file.suffix == ".js"]
    command = [find_deno_bin(), "run", "--quiet", "--no-lock", "--allow-read", "--allow-env"]
    listed = json.loads(
        subprocess.check_output([*command, Path(__file__).with_name("uses.js"), *scripts])
    )
    features, found = Features(listed["data"]), {}
    places = [(u["file"], u["line"], p) for u in listed["uses"] for p in _in_script(u, features)]
    finders = {".css": _in_styles, ".html": _in_template, ".py": _in_python}
    texts = {str(file): file.read_text("utf-8") for file in files}
    for file in files:
        if find := finders.get(file.suffix):
            places += [(str(file), *place) for place in find(texts[str(file)], features)]
    for file, line, paths in places:
        paths = [path for path in paths if path in features]
        lacking = [features.lacking(p, f"-webkit-{p.split('.')[-1]}" in texts[file]) for p in paths]
        if paths and all(lacking):
            found.setdefault(paths[0], []).append(f"{file}:{line} ({', '.join(lacking[0])})")
    return found


def _in_script(use, features):
    name = use["name"]
    match use["kind"]:
        case "global":
            yield [f"api.{name}", f"api.Window.{name}", f"javascript.builtins.{name}"]
        case "key":
            yield features.named(name, "api.Element.", "api.HTMLElement.")
        case "member":
            yield from _of_member(use, features)
        case "syntax":
            yield features.named(name, "javascript.statements.")
        case "pattern" if "v" in name.rpartition("/")[2]:
            yield ["javascript.builtins.RegExp.unicodeSets"]
        case "text":
            yield from _in_selector(name)
            yield features.named(f"{name}_event", *EVERYDAY)
            # An event can be old on one element and new on another.
            yield [f"api.HTMLElement.{name}_event.dialog_elements"]


def _of_member(use, features):
    name, receiver = use["name"], use["receiver"]
    owner = re.sub("Constructor$|Object$", "", use["owner"]) or use["owner"]
    exact = [f"api.{receiver}.{name}_static", f"javascript.builtins.{receiver}.{name}"]
    exact += [f"api.{owner}.{name}", f"javascript.builtins.{owner}.{name}"]
    yield [path for path in exact if path in features][:1] or features.named(name, *EVERYDAY)
    if owner == "URLSearchParams" and use["count"] == 2:
        yield [f"api.URLSearchParams.{name}.value_parameter"]


def _in_selector(text):
    return ([f"css.selectors.{name}"] for name in re.findall(r":([a-z][a-z-]+)", text))


def _in_styles(text, features):
    return _in_rules(tinycss2.parse_stylesheet(text, True, True), features, nested=False)


def _in_rules(rules, features, nested):
    for rule in rules:
        if rule.type == "declaration":
            found = _in_declaration(rule, features)
            yield from ((rule.source_line, paths) for paths in found)
            continue
        prelude, is_style = tinycss2.serialize(rule.prelude), rule.type == "qualified-rule"
        if is_style:
            found = [*_in_selector(prelude)]
        elif rule.at_keyword == "supports":
            continue
        else:
            at_rule = f"css.at-rules.{rule.at_keyword}"
            found = [[at_rule], *([f"{at_rule}.{word}"] for word in re.findall(r"[\w-]+", prelude))]
        if nested:
            found.append(["css.selectors.nesting"])
        yield from ((rule.source_line, paths) for paths in found)
        inner = tinycss2.parse_blocks_contents(rule.content or [], True, True)
        yield from _in_rules(inner, features, nested or is_style)


def _in_declaration(declaration, features):
    path, value = f"css.properties.{declaration.name}", tinycss2.serialize(declaration.value)
    # A prefixed property is meant for one engine only.
    if not declaration.name.startswith("-"):
        yield [path]
    yield from ([f"{path}.{word}"] for word in re.findall(r"[\w-]+", value))
    yield from (features.named(name, "css.types.") for name in re.findall(r"([\w-]+)\(", value))
    yield from ([f"css.types.length.{unit}"] for unit in re.findall(r"\d([a-z]+)\b", value))
    for name in re.findall(r"([\w-]+)\(\s*from\b", value):
        yield [f"css.types.color.{name}.relative_syntax"]


def _in_element(name, attributes):
    yield [f"html.elements.{name}", f"mathml.elements.{name}"]
    for attribute in attributes:
        yield [f"html.elements.{name}.{attribute}", f"html.global_attributes.{attribute}"]


def _in_template(text, _):
    found = []

    class Parser(HTMLParser):
        def handle_starttag(self, tag, attrs):
            found.extend((self.getpos()[0], paths) for paths in _in_element(tag, dict(attrs)))

    Parser().feed(text)
    return found


def _in_python(text, _):
    """Calls such as tag("p", hidden=True) and html.P(hidden=True)."""
    for call in ast.walk(ast.parse(text)):
        match call:
            case ast.Call(ast.Name("tag"), [ast.Constant(name), *_]) | ast.Call(
                ast.Attribute(ast.Name("html"), name)
            ):
                attributes = [(k.arg or "").lower().strip("_") for k in call.keywords]
                yield from ((call.lineno, p) for p in _in_element(name.lower(), attributes))
