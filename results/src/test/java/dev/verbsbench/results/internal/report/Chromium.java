package dev.verbsbench.results.internal.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One tab of headless Chromium, over its DevTools protocol. Selenium would need a matching driver installed and
 * Playwright a download of some 200 MB, for the three calls that these tests make.
 */
final class Chromium implements AutoCloseable {
    private static final int DEADLINE_SECONDS = 90;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final List<JsonNode> events = new ArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Process process;
    private WebSocket socket;
    private String session;
    private int calls;

    Chromium(Path profile) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                executable(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--window-size=1280,900",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        Files.createDirectories(profile);
        ProcessBuilder builder = new ProcessBuilder(command);
        // A killed Chromium leaves its socket behind, so that goes where JUnit cleans up.
        builder.environment().put("TMPDIR", profile.toString());
        process = builder.redirectErrorStream(true)
                .redirectOutput(profile.resolve("log").toFile())
                .start();
        try {
            attach(profile);
        } catch (Exception | AssertionError e) {
            close();
            throw e;
        }
    }

    private static String executable() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no chromium on PATH; install it, or leave out -Dbrowser=true"))
                .toString();
    }

    private void attach(Path profile) throws Exception {
        Path address = profile.resolve("DevToolsActivePort");
        long deadline = System.nanoTime() + SECONDS.toNanos(DEADLINE_SECONDS);
        while (!Files.exists(address) || Files.readAllLines(address).size() < 2) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                throw new AssertionError("Chromium did not start: " + Files.readString(profile.resolve("log")));
            }
            Thread.sleep(50);
        }
        URI uri = URI.create("ws://127.0.0.1:" + String.join("", Files.readAllLines(address)));
        socket = http.newWebSocketBuilder().buildAsync(uri, new Inbox()).get(DEADLINE_SECONDS, SECONDS);
        JsonNode tab = call("Target.createTarget", Map.of("url", "about:blank"));
        session = call("Target.attachToTarget", Map.of("targetId", tab.get("targetId"), "flatten", true))
                .get("sessionId")
                .asText();
        for (String domain : List.of("Page", "Runtime", "Log", "Network")) {
            call(domain + ".enable", Map.of());
        }
    }

    void open(Path page) throws Exception {
        events.clear();
        call("Page.navigate", Map.of("url", page.toUri().toString()));
        await(message -> message.path("method").asText().equals("Page.loadEventFired"));
    }

    /** The value of a JavaScript expression in the page. */
    JsonNode evaluate(String expression) throws Exception {
        JsonNode answer = call("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true));
        if (answer.has("exceptionDetails")) {
            throw new AssertionError(answer.toPrettyString());
        }
        return answer.at("/result/value");
    }

    /** Uncaught errors, console output, policy violations and dialogs since the page was opened. */
    List<JsonNode> complaints() {
        return events("Runtime.(exceptionThrown|consoleAPICalled)|Log.entryAdded|Page.javascriptDialogOpening")
                .toList();
    }

    /** What the page asked for, itself included. */
    List<String> requests() {
        return events("Network.requestWillBeSent")
                .map(event -> event.at("/params/request/url").asText())
                .filter(url -> !url.startsWith("data:"))
                .toList();
    }

    private Stream<JsonNode> events(String methods) {
        return events.stream().filter(event -> event.path("method").asText().matches(methods));
    }

    private JsonNode call(String method, Map<String, ?> params) throws Exception {
        int id = ++calls;
        var request = JSON.createObjectNode().put("id", id).put("method", method);
        request.putPOJO("params", params);
        if (session != null) {
            request.put("sessionId", session);
        }
        socket.sendText(JSON.writeValueAsString(request), true).get(DEADLINE_SECONDS, SECONDS);
        JsonNode answer = await(message -> message.path("id").asInt() == id);
        if (answer.has("error")) {
            throw new AssertionError(method + ": " + answer);
        }
        return answer.get("result");
    }

    private JsonNode await(Predicate<JsonNode> wanted) throws InterruptedException, IOException {
        while (true) {
            String text = messages.poll(DEADLINE_SECONDS, SECONDS);
            if (text == null) {
                throw new AssertionError("Chromium stopped answering; its complaints: " + complaints());
            }
            JsonNode message = JSON.readTree(text);
            events.add(message);
            if (wanted.test(message)) {
                return message;
            }
        }
    }

    @Override
    public void close() throws Exception {
        // Children that outlive the browser would write into the profile while JUnit deletes it.
        List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        family.forEach(ProcessHandle::destroyForcibly);
        http.shutdownNow();
        process.waitFor(DEADLINE_SECONDS, SECONDS);
    }

    /** Joins the fragments of each message. */
    private final class Inbox implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence fragment, boolean last) {
            message.append(fragment);
            if (last) {
                messages.add(message.toString());
                message.setLength(0);
            }
            from.request(1);
            return null;
        }
    }
}
