"""XML as a stream of chosen elements, in little memory and with no entity expansion."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from corpora.readers import limits
from corpora.readers.refusals import damaged, declares_entities, item_too_long
from corpora.readers.source import Source

_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML forbids them, and WordPress writes them.
_MOST_ELEMENTS = 1_000_000


class _Collector(TreeBuilder):
    """Names elements without their namespace, except for WordPress's two kinds of `encoded`."""

    def __init__(self, wanted: set[str]) -> None:
        super().__init__()
        self.wanted = wanted
        self.finished: list[Element] = []
        self.held = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.held += 1
        if self.held > _MOST_ELEMENTS:
            raise item_too_long()
        return super().start(_local(tag), attrs)

    def end(self, tag: str, /) -> Element:
        element = super().end(_local(tag))
        if element.tag in self.wanted:
            self.finished.append(element)
            self.held = 0
        return element


def elements(source: Source, *names: str) -> Iterator[tuple[int, Element]]:
    """Each element with one of `names`, and its first line. It is emptied when the next is asked for."""
    collector = _Collector(set(names))
    parser = DefusedXMLParser(target=collector)
    opening = re.compile(f"<(?:{'|'.join(names)})[ >]")
    number = start = pending = 0
    try:
        for number, line in dropwhile(lambda pair: pair[1].isspace(), enumerate(source.lines(), 1)):
            start = number if opening.search(line) else start
            pending += len(line)
            if pending > limits.LINE_CHARACTERS:
                raise item_too_long()
            parser.feed(_FORBIDDEN.sub("", line))
            for element in collector.finished:
                yield start, element
                element.clear()
                pending = 0
            collector.finished.clear()
        parser.close()
    except DefusedXmlException as error:
        raise declares_entities(number) from error
    except (ParseError, UnicodeError) as error:
        raise damaged("XML", error, number) from error


def _local(tag: str) -> str:
    return "excerpt" if tag.endswith("/excerpt/}encoded") else tag.rpartition("}")[2]
