package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.loops.dsl.tests.harness.Tools;

/**
 * A client that reads a server's bytes itself, since LSP4J would skip a stray line. In the JSON
 * that it is given, a single quote stands for a double one.
 */
final class Wire implements AutoCloseable {
  private final Process server;
  private final List<JsonObject> unclaimed = new ArrayList<>();
  private int lastId;

  Wire(String... flags) throws IOException {
    server =
        Project.command(Tools.directory(), flags)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    CompletableFuture.delayedExecutor(2, TimeUnit.MINUTES).execute(server::destroy);
  }

  static JsonElement json(String text) {
    return JsonParser.parseString(text.replace('\'', '"'));
  }

  static String document(String uri) {
    return "'textDocument':{'uri':'%s'}".formatted(uri);
  }

  void send(String content) throws IOException {
    byte[] bytes = content.replace('\'', '"').getBytes(UTF_8);
    OutputStream out = server.getOutputStream();
    out.write(("Content-Length: " + bytes.length + "\r\n\r\n").getBytes(UTF_8));
    out.write(bytes);
    out.flush();
  }

  void tell(String method, String params) throws IOException {
    send("{'jsonrpc':'2.0','method':'%s','params':%s}".formatted(method, params));
  }

  void open(String uri, String text) throws IOException {
    tell(
        "textDocument/didOpen",
        "{'textDocument':{'uri':'%s','version':1,'text':%s}}"
            .formatted(uri, new JsonPrimitive(text)));
  }

  /** Does not wait for the response, and gives its id. */
  JsonElement ask(String method, String params) throws IOException {
    send("{'jsonrpc':'2.0','id':%d,'method':'%s','params':%s}".formatted(++lastId, method, params));
    return new JsonPrimitive(lastId);
  }

  JsonObject response(JsonElement id) throws IOException {
    return await(message -> !message.has("method") && id.equals(message.get("id")));
  }

  JsonElement result(String method, String params) throws IOException {
    JsonObject response = response(ask(method, params));
    assertWithMessage("%s %s", method, params).that(response.get("error")).isNull();
    return response.get("result");
  }

  int error(String method, String params) throws IOException {
    return code(response(ask(method, params)));
  }

  static int code(JsonObject response) {
    assertWithMessage("%s", response).that(response.has("error")).isTrue();
    return response.getAsJsonObject("error").get("code").getAsInt();
  }

  /** The first message that has this piece in its JSON. */
  JsonObject await(String piece) throws IOException {
    return await(message -> message.toString().contains(piece.replace('\'', '"')));
  }

  private JsonObject await(Predicate<JsonObject> wanted) throws IOException {
    while (unclaimed.stream().noneMatch(wanted)) {
      unclaimed.add(read());
    }
    JsonObject found = unclaimed.stream().filter(wanted).findFirst().orElseThrow();
    unclaimed.remove(found);
    return found;
  }

  private JsonObject read() throws IOException {
    InputStream in = server.getInputStream();
    StringBuilder header = new StringBuilder();
    while (!header.toString().endsWith("\r\n\r\n")) {
      int next = in.read();
      assertWithMessage("the output ends after %s", unclaimed).that(next).isAtLeast(0);
      header.append((char) next);
    }
    assertThat(header.toString()).matches("Content-Length: \\d+\r\n\r\n");
    int length = Integer.parseInt(header.toString().replaceAll("\\D", ""));
    return JsonParser.parseString(new String(in.readNBytes(length), UTF_8)).getAsJsonObject();
  }

  void hangUp() throws IOException {
    server.getOutputStream().close();
  }

  /** The server must have nothing more to say. */
  int exitStatus() throws IOException, InterruptedException {
    assertThat(server.getInputStream().readAllBytes()).isEmpty();
    return server.waitFor();
  }

  @Override
  public void close() {
    server.destroy();
  }
}
