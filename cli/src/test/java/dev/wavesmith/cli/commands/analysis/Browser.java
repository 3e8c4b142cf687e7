package dev.wavesmith.cli.commands.analysis;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Headless Chromium, driven through the DevTools protocol on a pipe, so that keys and clicks are real ones. */
final class Browser {
    static final Path PROGRAM = Path.of(System.getenv().getOrDefault("CHROMIUM", "/usr/bin/chromium"));

    private static final Map<String, Integer> KEY_CODES =
            Map.of("Tab", 9, "Enter", 13, "Escape", 27, "End", 35, "ArrowDown", 40);
    private static final int CONTROL = 2;

    private final Process process;
    private String session = "";
    private int calls;

    Browser(Path folder) throws IOException {
        process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "exec \"$@\" 3<&0 4>&1 </dev/null >&2",
                        "sh",
                        PROGRAM.toString(),
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--remote-debugging-pipe")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String target = member(call("Target.createTarget", "'url':'about:blank'"), "targetId");
        String attached = call("Target.attachToTarget", "'flatten':true,'targetId':%s", target);
        session = ",\"sessionId\":\"" + member(attached, "sessionId") + "\"";
        call("Runtime.enable", "");
        call("Emulation.setFocusEmulationEnabled", "'enabled':true");
    }

    void open(String url) throws IOException {
        resize(1024);
        call("Page.navigate", "'url':'about:blank'");
        call("Page.navigate", "'url':%s", url);
        evaluate("document.readyState === 'complete' || new Promise(done => addEventListener('load', done))");
    }

    void resize(int width) throws IOException {
        call(
                "Emulation.setDeviceMetricsOverride",
                "'height':700,'deviceScaleFactor':1,'mobile':false,'width':" + width);
    }

    /** The value of an expression, once the page has drawn what came before. */
    String evaluate(String expression) throws IOException {
        String settled = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
                + ".then(() => { const all = selector => [...document.querySelectorAll(selector)];"
                + " return " + expression + "; }).then(String)";
        return member(call("Runtime.evaluate", "'awaitPromise':true,'expression':%s", settled), "value");
    }

    /** That of all visible elements that match, a line for each. */
    String text(String selector) throws IOException {
        return evaluate("all('" + selector
                + "').filter(node => node.checkVisibility()).map(node => node.textContent.trimEnd()).join('\\n')");
    }

    /** Clicks the first element that matches and holds this text. */
    void click(String selector, String text) throws IOException {
        String point = evaluate("(box => `'x':${box.x + 4},'y':${box.y + box.height / 2}`)(all('" + selector
                + "').find(node => node.textContent.includes('" + text + "')).getBoundingClientRect())");
        for (String type : new String[] {"mousePressed", "mouseReleased"}) {
            call("Input.dispatchMouseEvent", "'button':'left','clickCount':1,'type':%s," + point, type);
        }
    }

    /** A key may have {@code ^} in front for Control. */
    void press(String... keys) throws IOException {
        for (String stroke : keys) {
            evaluate("0");
            String key = stroke.replace("^", "");
            String parameters = "'type':%s,'key':%s,'windowsVirtualKeyCode':" + KEY_CODES.getOrDefault(key, 0)
                    + ",'modifiers':" + (stroke.startsWith("^") ? CONTROL : 0);
            call("Input.dispatchKeyEvent", parameters + (key.equals("Enter") ? ",'text':'\\r'" : ""), "keyDown", key);
            call("Input.dispatchKeyEvent", parameters, "keyUp", key);
        }
    }

    void type(String text) throws IOException {
        call("Input.insertText", "'text':%s", text);
    }

    /** The parameters are JSON with single quotes, and {@code %s} for each string. An error in the page is thrown too. */
    private String call(String method, String parameters, String... strings) throws IOException {
        Object[] quoted = new Object[strings.length];
        for (int i = 0; i < quoted.length; i++) {
            quoted[i] = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(strings[i])) + '"';
        }
        String start = "{\"id\":" + ++calls + ",";
        String request = start + "\"method\":\"" + method + "\",\"params\":{"
                + parameters.replace('\'', '"').formatted(quoted) + "}" + session + "}\0";
        process.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
        while (true) {
            String message = receive();
            if (message.contains("\"exceptionDetails\"") || message.startsWith(start + "\"error\"")) {
                throw new AssertionError(message);
            }
            if (message.startsWith(start)) {
                return message;
            }
        }
    }

    private String receive() throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        for (int next = process.getInputStream().read();
                next != 0;
                next = process.getInputStream().read()) {
            if (next < 0) {
                throw new EOFException("the browser has ended");
            }
            message.write(next);
        }
        return message.toString(StandardCharsets.UTF_8);
    }

    private static String member(String message, String name) throws IOException {
        try (JsonParser json = new JsonFactory().createParser(message)) {
            while (json.nextToken() != null) {
                if (name.equals(json.currentName())) {
                    return json.nextTextValue();
                }
            }
        }
        throw new AssertionError("no " + name + " in " + message);
    }

    /** The browser ends when its pipe does. */
    void close() throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (!process.waitFor(30, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
    }
}
