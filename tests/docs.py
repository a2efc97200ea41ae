"""The code in the manual."""

import re

from tests.referee import ROOT


def blocks(page, language):
    """Each fenced block, under the heading that it follows."""
    sections = re.split(r"^#{2,3} (.*)\n", (ROOT / "docs" / page).read_text("utf-8"), flags=re.M)
    return {
        heading: match[1]
        for heading, text in zip(sections[1::2], sections[2::2], strict=True)
        if (match := re.search(rf"^```{language}\n(.*?)^```", text, re.M | re.S))
    }
