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

  /** Each has its path in the client's capabilities. */
  public enum Feature {
    SNIPPETS("textDocument.completion.completionItem.snippetSupport"),
    ANY_COMPLETION_KIND("textDocument.completion.completionItemKind.valueSet"),
    NESTED_SYMBOLS("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
    ANY_KIND_IN_OUTLINE("textDocument.documentSymbol.symbolKind.valueSet"),
    ANY_KIND_IN_SEARCH("workspace.symbol.symbolKind.valueSet"),
    PARAMETER_OFFSETS(
        "textDocument.signatureHelp.signatureInformation.parameterInformation.labelOffsetSupport"),
    RELATED_PLACES("textDocument.publishDiagnostics.relatedInformation"),
    ACTION_LITERALS("textDocument.codeAction.codeActionLiteralSupport"),
    PREPARES_RENAME("textDocument.rename.prepareSupport"),
    APPLIES_EDITS("workspace.applyEdit"),
    REFRESHES_TOKENS("workspace.semanticTokens.refreshSupport"),
    REFRESHES_HINTS("workspace.inlayHint.refreshSupport"),
    REFRESHES_LENSES("workspace.codeLens.refreshSupport"),
    /** The editor asks the user if {@link Commands#SET_INCLUDE_PATH} names no directory. */
    ASKS_FOR_DIRECTORIES("experimental.asksForDirectories"),
    SHOWS_LISTINGS("experimental.showsListings");

    private final String path;

    Feature(String path) {
      this.path = path;
    }
  }

  public static ClientFeatures of(InitializeParams params) {
    return new ClientFeatures(Lifecycle.GSON.toJsonTree(params.getCapabilities()));
  }

  public boolean has(Feature feature) {
    JsonElement value = at(feature.path);
    return !value.isJsonNull() && !value.equals(new JsonPrimitive(false));
  }

  /** The formats come in the order of preference. */
  public boolean markdown() {
    return at("textDocument.hover.contentFormat") instanceof JsonArray formats
        && formats.asList().indexOf(new JsonPrimitive(MarkupKind.MARKDOWN)) == 0;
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
