package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.loops.dsl.tests.lsp.Wire.document;
import static org.loops.dsl.tests.lsp.Wire.json;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.loops.dsl.tests.harness.Tools;

/** An editor that announces almost nothing, and sends odd messages. All share one server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProtocolTest {
  private static final String ANSWERED =
      "initialize|shutdown|loopc/.*|workspace/(symbol|executeCommand)|textDocument/(codeAction"
          + "|codeLens|completion|definition|documentHighlight|documentSymbol|foldingRange|formatting|hover"
          + "|inlayHint|prepareRename|references|rename|semanticTokens/full|signatureHelp)";

  private final Path root = Tools.directory();
  private Wire wire;
  private JsonObject offered;

  @BeforeAll
  void start() throws IOException {
    Tools.write(root.resolve("saved.jazz"), "type Saved = u64;");
    Tools.write(root.resolve("é [1]+ 5%/near.jinc"), "param int NEAR = 1;");
    wire = new Wire();
    String params =
        """
        {'capabilities': {'workspace': {'applyEdit': true, 'codeLens': {'refreshSupport': true}}},
         'workspaceFolders': [{'uri': 'file://localhost%s/'}, {'uri': 'file://elsewhere/src'},
                              {'uri': 'vscode-vfs://host/src'}, {'uri': 'file:///no such/%%00'}]}
        """;
    JsonElement result = wire.result("initialize", params.formatted(root));
    offered = result.getAsJsonObject().getAsJsonObject("capabilities");
  }

  @AfterAll
  void stop() {
    wire.close();
  }

  private static String at(String uri, int line, int character) {
    return "{%s,'position':{'line':%d,'character':%d}}".formatted(document(uri), line, character);
  }

  @Test
  void everyOtherRequestIsNotFound() throws IOException {
    for (JsonRpcMethod method :
        ServiceEndpoints.getSupportedMethods(Editor.Server.class).values()) {
      String name = method.getMethodName();
      if (!name.matches(ANSWERED)) {
        assertWithMessage(name).that(wire.error(name, at("untitled:a", 0, 0))).isEqualTo(-32601);
      }
    }
    assertThat(wire.error("no/such", "[1]")).isEqualTo(-32601);
    assertThat(wire.error("$/noSuch", "null")).isEqualTo(-32601);
    assertThat(wire.error("workspace/executeCommand", "{'command':'x'}")).isEqualTo(-32601);
  }

  @Test
  void aBadNotificationIsDropped() throws IOException {
    wire.open("untitled:kept", "u64 KEPT = 1;");
    for (String name : ServiceEndpoints.getSupportedMethods(Editor.Server.class).keySet()) {
      if (!name.equals("exit")) {
        wire.tell(name, "{'textDocument':7}");
        wire.tell(
            name, "{'textDocument':{'uri':'untitled:kept','version':2},'contentChanges':[{}]}");
      }
    }
    wire.tell("$/cancelRequest", "{'id':9999}");
    wire.tell("$/noSuch", "null");
    wire.open("untitled:after", "u64 G = AFTER;");
    assertThat(wire.await("AFTER").toString()).contains("E0201");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "textDocument/hover | null",
        "textDocument/hover | {'textDocument':{}}",
        "textDocument/hover | {'textDocument':{'uri':'a'},'position':'start'}",
        "textDocument/references | {'textDocument':{'uri':'a'}}",
        "workspace/symbol | {}",
        "workspace/executeCommand | {'command':'loopc.setIncludePath','arguments':['A']}",
        "workspace/executeCommand | {'command':'loopc.applyEdit','arguments':[7]}",
        "loopc/assembly | [1]"
      })
  void badParameters(String method, String params) throws IOException {
    assertThat(wire.error(method, params)).isEqualTo(-32602);
  }

  @Test
  void whatIsNoMessageGetsAnErrorWithoutAnId() throws IOException {
    for (String content : List.of("{", "{]" + " x".repeat(20_000))) {
      wire.send(content);
      assertThat(Wire.code(wire.response(JsonNull.INSTANCE))).isEqualTo(-32700);
    }
    for (String content : List.of("[]", "7", "null", "{}")) {
      wire.send(content);
      assertThat(Wire.code(wire.response(JsonNull.INSTANCE))).isEqualTo(-32600);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file://ROOT/%C3%A9%20%5B1%5D%2B%205%25/a.jazz",
        "file://localhostROOT/%c3%a9%20[1]+%205%25/a.jazz",
        "FILE://LocalHostROOT/é [1]+ 5%/a.jazz",
        "file:ROOT/absent/../é [1]+ 5%/./a.jazz",
        "file:///ROOT/é [1]+ 5%//a.jazz?query#fragment"
      })
  void eachSpellingOfAFileFindsItsNeighbour(String spelling) throws IOException {
    String uri = spelling.replace("ROOT", root.toString());
    wire.open(uri, "require \"near.jinc\"\nu64 G = NEAR + FAR;");
    assertThat(wire.await("'uri':'%s','diagnostics':[{".formatted(uri)).toString()).contains("FAR");
    assertThat(wire.result("textDocument/definition", at(uri, 1, 9)).toString())
        .contains("/near.jinc");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file://elsewhere/a.jazz",
        "file://user@localhost:1/a.jazz",
        "file:a.jinc",
        "file://",
        "file:///",
        "file:///a%00.jazz",
        "file:///a%FF.jinc",
        "git:/a.jinc?{ref}",
        "no uri",
        ""
      })
  void anyOtherUriIsABuffer(String uri) throws IOException {
    assertThat(wire.result("textDocument/hover", at(uri, 0, 4))).isEqualTo(JsonNull.INSTANCE);
    wire.open(uri, "u64 G = 1; u64 H = N;");
    assertThat(wire.await("'uri':'%s','diagnostics':[{".formatted(uri)).toString())
        .contains("E0201");
    assertThat(wire.result("textDocument/hover", at(uri, 0, 4)).toString()).contains("u64 G");
    wire.tell("textDocument/didClose", "{" + document(uri) + "}");
  }

  @Test
  void aFileStaysOpenUnderItsOtherUri() throws IOException {
    String uri = "file://" + root + "/twice.jazz";
    String other = "file://localhost" + root + "/twice.jazz";
    wire.open(uri, "u64 G = 1;");
    wire.open(other, "u64 G = 1;");
    wire.tell("textDocument/didClose", "{" + document(other) + "}");
    assertThat(wire.result("textDocument/hover", at(uri, 0, 4)).toString()).contains("u64 G");
  }

  @Test
  void theAnswersKeepToWhatEveryEditorKnows() throws IOException {
    assertThat(offered.get("codeActionProvider")).isEqualTo(json("true"));
    assertThat(offered.get("renameProvider")).isEqualTo(json("true"));
    assertThat(wire.result("workspace/symbol", "{'query':'Saved'}").toString())
        .contains("\"kind\":5,");

    String uri = "untitled:plain";
    wire.open(
        uri,
        """
        type t = u64; param int N = 1;
        fn f(reg t x) { for x = 0 to 2 { x = 1; } }
        fn g(reg t y) { f(y); y = #ROL(y, N); }
        """);
    String diagnostics = wire.await("E0302").toString();
    assertThat(diagnostics).doesNotContain("relatedInformation");
    assertThat(diagnostics).contains("plain:2: ");
    assertThat(wire.result("textDocument/documentSymbol", at(uri, 0, 0)).toString())
        .contains("\"name\":\"t\",\"kind\":5,");
    assertThat(wire.result("textDocument/signatureHelp", at(uri, 2, 18)).toString())
        .contains("\"parameters\":[{\"label\":\"reg ");
    for (int column : new int[] {9, 27, 34}) {
      String items = wire.result("textDocument/completion", at(uri, 2, column)).toString();
      assertThat(items).contains("\"kind\":");
      assertThat(items).doesNotContainMatch("\"kind\":(19|2\\d)");
    }
  }

  @Test
  void anEditorThatRefreshesOnlyItsLensesIsAskedToDoThat() throws IOException {
    wire.open("untitled:hints", Samples.SUM);

    assertThat(wire.await("/refresh").get("method").getAsString())
        .isEqualTo("workspace/codeLens/refresh");
  }

  @Test
  void aFixIsACommandThatSendsItsEdit() throws IOException {
    String uri = "untitled:fix";
    wire.open(uri, "param int TOTAL = 1; u64 G = TOTL;");
    String backwards = "{'start':{'line':9,'character':0},'end':{'line':-1,'character':-1}}";
    String params = "{%s,'range':%s,'context':{}}".formatted(document(uri), backwards);
    JsonObject fix =
        wire.result("textDocument/codeAction", params).getAsJsonArray().get(0).getAsJsonObject();
    assertThat(fix.keySet()).containsExactly("title", "command", "arguments");

    JsonElement id = wire.ask("workspace/executeCommand", fix.toString());
    JsonObject request = wire.await("workspace/applyEdit");
    assertThat(request.toString()).contains("\"newText\":\"TOTAL\"");
    wire.send("{'jsonrpc':'2.0','id':" + request.get("id") + ",'result':{'applied':true}}");
    assertThat(wire.response(id).get("result")).isEqualTo(JsonNull.INSTANCE);
  }
}
