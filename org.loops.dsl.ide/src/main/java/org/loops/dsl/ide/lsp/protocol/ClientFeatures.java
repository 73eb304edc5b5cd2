package org.loops.dsl.ide.lsp.protocol;

import com.google.common.base.Splitter;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.MarkupKind;

/**
 * What an editor has said that it can do, as far as the answers depend on it. An editor that lists
 * the kinds of symbols or completions that it knows must tolerate unknown ones. Any other knows
 * only those of the protocol's first version.
 */
public record ClientFeatures(JsonElement json) {
  public static final ClientFeatures NONE = new ClientFeatures(JsonNull.INSTANCE);

  public static ClientFeatures of(InitializeParams params) {
    return new ClientFeatures(Lifecycle.GSON.toJsonTree(params.getCapabilities()));
  }

  public boolean snippets() {
    return isOn("textDocument.completion.completionItem.snippetSupport");
  }

  public boolean anyCompletionKind() {
    return has("textDocument.completion.completionItemKind.valueSet");
  }

  public boolean nestedSymbols() {
    return isOn("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
  }

  public boolean anyKindInOutline() {
    return has("textDocument.documentSymbol.symbolKind.valueSet");
  }

  public boolean anyKindInSearch() {
    return has("workspace.symbol.symbolKind.valueSet");
  }

  public boolean parameterOffsets() {
    return isOn(
        "textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport");
  }

  public boolean relatedPlaces() {
    return isOn("textDocument.publishDiagnostics.relatedInformation");
  }

  public boolean actionLiterals() {
    return has("textDocument.codeAction.codeActionLiteralSupport");
  }

  public boolean preparesRename() {
    return isOn("textDocument.rename.prepareSupport");
  }

  public boolean appliesEdits() {
    return isOn("workspace.applyEdit");
  }

  public boolean refreshesTokens() {
    return isOn("workspace.semanticTokens.refreshSupport");
  }

  public boolean refreshesHints() {
    return isOn("workspace.inlayHint.refreshSupport");
  }

  public boolean refreshesLenses() {
    return isOn("workspace.codeLens.refreshSupport");
  }

  /** Whether the editor asks the user if {@link Commands#SET_INCLUDE_PATH} names no directory. */
  public boolean asksForDirectories() {
    return isOn("experimental.asksForDirectories");
  }

  public boolean showsListings() {
    return isOn("experimental.showsListings");
  }

  /** The formats come in the order of preference. */
  public boolean markdown() {
    return at("textDocument.hover.contentFormat") instanceof JsonArray formats
        && formats.asList().indexOf(new JsonPrimitive(MarkupKind.MARKDOWN)) == 0;
  }

  private boolean isOn(String path) {
    return at(path).equals(new JsonPrimitive(true));
  }

  private boolean has(String path) {
    return !at(path).isJsonNull();
  }

  private JsonElement at(String path) {
    JsonElement found = json;
    for (String key : Splitter.on('.').split(path)) {
      found =
          found instanceof JsonObject object && object.has(key)
              ? object.get(key)
              : JsonNull.INSTANCE;
    }
    return found;
  }
}
