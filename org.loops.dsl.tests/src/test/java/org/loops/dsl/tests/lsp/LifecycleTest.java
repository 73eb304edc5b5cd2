package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static org.loops.dsl.tests.lsp.Wire.json;

import org.junit.jupiter.api.Test;

/** From {@code initialize} to {@code exit}, as the protocol's version 3.17 has it. */
class LifecycleTest {
  private static final String INITIALIZE = "{'capabilities':{}}";
  private static final String SEARCH = "{'query':''}";

  @Test
  void onlyARunningServerTakesMessages() throws Exception {
    try (Wire wire = new Wire()) {
      assertThat(wire.error("workspace/symbol", SEARCH)).isEqualTo(-32002);
      assertThat(wire.error("no/such", "{}")).isEqualTo(-32002);
      assertThat(wire.error("shutdown", "null")).isEqualTo(-32002);
      wire.open("untitled:early", "u64 EARLY = 1;");

      assertThat(wire.error("initialize", "{'capabilities':7}")).isEqualTo(-32602);
      assertThat(wire.error("initialize", "{'workspaceFolders':[{}]}")).isEqualTo(-32602);
      wire.result("initialize", INITIALIZE);
      assertThat(wire.error("initialize", INITIALIZE)).isEqualTo(-32600);
      assertThat(wire.result("workspace/symbol", SEARCH)).isEqualTo(json("[]"));

      assertThat(wire.result("shutdown", "null")).isEqualTo(json("null"));
      wire.open("untitled:late", "u64 LATE = N;");
      assertThat(wire.error("workspace/symbol", SEARCH)).isEqualTo(-32600);
      assertThat(wire.error("initialize", INITIALIZE)).isEqualTo(-32600);
      assertThat(wire.error("shutdown", "null")).isEqualTo(-32600);
      wire.tell("exit", "null");
      assertThat(wire.exitStatus()).isEqualTo(0);
    }
  }

  @Test
  void exitWithoutShutdownIsAFailure() throws Exception {
    try (Wire wire = new Wire()) {
      wire.tell("exit", "null");
      assertThat(wire.exitStatus()).isEqualTo(1);
    }
  }

  @Test
  void theSettingsAddToTheCommandLineAndTheServerEndsWithItsInput() throws Exception {
    try (Wire wire = new Wire("-wea", "--stdio")) {
      wire.result(
          "initialize", "{'initializationOptions':{'loopc':{'compilerFlags':['-werror']}}}");
      String file = "untitled:Untitled-1";
      wire.open(file, "export fn f(reg u64 a b) -> reg u64 {a += b * 0x123456789; return a;}");
      String format = "{%s,'options':{}}".formatted(Wire.document(file));
      assertThat(wire.result("textDocument/formatting", format).toString()).contains("newText");
      assertThat(wire.await("W0103").toString()).contains("\"severity\":1");
      wire.hangUp();
      assertThat(wire.exitStatus()).isEqualTo(1);
    }
  }
}
