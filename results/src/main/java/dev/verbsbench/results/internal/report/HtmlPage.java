package dev.verbsbench.results.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.mustachejava.DefaultMustacheFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Fills the template and inlines the style, the scripts and the chart library. */
final class HtmlPage {
    private HtmlPage() {}

    static String render(Page page) {
        List<String> scripts = resources("echarts/echarts.min.js", "charts.js", "page.js");
        Map<String, Object> scope = Map.of(
                "page", page,
                "style", resource("page.css"),
                "scripts", scripts,
                // The page's policy lets only these scripts run, whatever else got into the page.
                "scriptHashes", scripts.stream().map(HtmlPage::hashSource).collect(joining(" ")),
                "figures", figuresAsJson(page),
                "licences", String.join("\n", resources("echarts/NOTICE", "echarts/LICENSE", "echarts/LICENSE-d3")));
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory()
                .compile(new StringReader(resource("page.mustache")), "page")
                .execute(html, scope);
        return html.toString();
    }

    private static String figuresAsJson(Page page) {
        List<Page.Figure> figures = page.sections().stream()
                .flatMap(section -> section.figures().stream())
                .toList();
        try {
            // Only "<" can end a script element, and in JSON it stands only inside strings.
            return new ObjectMapper().writeValueAsString(figures).replace("<", "\\u003c");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hashSource(String script) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private static List<String> resources(String... names) {
        return Stream.of(names).map(HtmlPage::resource).toList();
    }

    private static String resource(String name) {
        try (InputStream in = HtmlPage.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalStateException(name + " is not on the class path; build with `mvn package`");
            }
            // A browser hashes a script after turning CRLF into LF, and a Windows checkout has CRLF.
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
