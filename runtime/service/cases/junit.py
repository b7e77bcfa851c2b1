"""The results of cases, as the JUnit XML that CI servers read."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from orkeon.grammar.errors import Exit
from orkeon.runtime.data.writing import xml_text
from orkeon.runtime.service.cases.testing import CaseResult


def junit_xml(team: str, results: Sequence[CaseResult]) -> bytes:
    failures = sum(result.status is Exit.NOT_CONFORMING for result in results)
    errors = sum(not result.ok for result in results) - failures
    counts = {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}
    suites = Element("testsuites", counts)
    suite = SubElement(suites, "testsuite", counts, name=team)
    for result in results:
        case = SubElement(suite, "testcase", classname=team, name=result.name, time=f"{result.seconds:.3f}")
        if not result.ok:
            tag = "failure" if result.status is Exit.NOT_CONFORMING else "error"
            SubElement(case, tag, message=result.details[0]).text = "\n".join(result.details)
    indent(suites)
    return xml_text(f'<?xml version="1.0"?>\n{tostring(suites, "unicode")}\n').encode()
