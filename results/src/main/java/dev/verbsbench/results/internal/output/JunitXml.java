package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Cause;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.table.Text;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A comparison as a JUnit report, in which a regression is a failure and what is undecided an error. */
public final class JunitXml {
    private static final Pattern NOT_XML = Pattern.compile("[\\p{Cs}\ufffe\uffff]");

    /** Its result is the name of the element inside it, or empty if it passed. */
    private record TestCase(String className, String name, String result, String message) {}

    private JunitXml() {}

    /** One test case for the gate as a whole, then one for each gated change. */
    public static String of(Comparison comparison) {
        boolean severalJdks = ComparisonOutput.severalJdks(comparison);
        List<TestCase> cases = new ArrayList<>();
        OutcomeText outcome = new OutcomeText(comparison);
        String message = Stream.of(
                        List.of(outcome.headline()), outcome.reasons(), outcome.nextSteps(), comparison.warnings())
                .flatMap(List::stream)
                .collect(Collectors.joining(" | "));
        cases.add(new TestCase("verbsbench", "gate", result(comparison.outcome()), message));
        boolean chosen = comparison.choosesMeasures();
        comparison
                .gated()
                .forEach(change -> cases.add(testCase(
                        change,
                        severalJdks,
                        chosen,
                        comparison.savingOf(change).map(SavingsTable::inWords).orElse(""))));
        try {
            return write(cases);
        } catch (XMLStreamException e) {
            throw new IllegalStateException("writing XML to memory failed", e);
        }
    }

    private static String result(Outcome outcome) {
        return switch (outcome) {
            case PASSED -> "";
            case REGRESSED -> "failure";
            case UNDECIDED -> "error";
        };
    }

    /** A measure that the gate chose goes in the message, so that the test case keeps its name from run to run. */
    private static TestCase testCase(Change change, boolean severalJdks, boolean chosen, String saving) {
        boolean cleared = change.verdict() == Verdict.EQUIVALENT || change.verdict() == Verdict.IMPROVED;
        String interval = ComparisonOutput.interval(change);
        String message = Text.join(
                " ",
                change.verdict().name(),
                chosen ? change.metric() : "",
                ComparisonOutput.size(change),
                interval.isEmpty() ? "" : "(" + interval + ")",
                ComparisonOutput.remarks(change));
        String unfailed = cleared ? "" : "skipped";
        return new TestCase(
                change.key().benchmark(),
                Exports.name(change.row(), severalJdks) + (chosen ? "" : " " + change.metric()),
                change.cause().map(Cause::outcome).map(JunitXml::result).orElse(unfailed),
                Text.join("; ", message, saving));
    }

    private static String write(List<TestCase> cases) throws XMLStreamException {
        StringWriter text = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeCharacters("\n");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", "verbsbench compare");
        xml.writeAttribute("tests", String.valueOf(cases.size()));
        xml.writeAttribute("failures", count(cases, "failure"));
        xml.writeAttribute("errors", count(cases, "error"));
        xml.writeAttribute("skipped", count(cases, "skipped"));
        for (TestCase testCase : cases) {
            xml.writeCharacters("\n  ");
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", legal(testCase.className()));
            xml.writeAttribute("name", legal(testCase.name()));
            if (!testCase.result().isEmpty()) {
                xml.writeEmptyElement(testCase.result());
                xml.writeAttribute("message", legal(testCase.message()));
            }
            xml.writeStartElement("system-out");
            xml.writeCharacters(legal(testCase.message()));
            xml.writeEndElement();
            xml.writeEndElement();
        }
        xml.writeCharacters("\n");
        xml.writeEndDocument();
        xml.close();
        return text + "\n";
    }

    private static String count(List<TestCase> cases, String result) {
        return String.valueOf(cases.stream()
                .filter(testCase -> testCase.result().equals(result))
                .count());
    }

    private static String legal(String text) {
        return NOT_XML.matcher(Text.printable(text)).replaceAll("?");
    }
}
