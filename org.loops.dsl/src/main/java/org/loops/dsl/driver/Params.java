package org.loops.dsl.driver;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.loops.dsl.backend.emit.ExportInfo;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.context.SymbolIndex;

/** Finds the params as they are written, since the typed program has only their values. */
final class Params {
  private static final Pattern COMMENT = Pattern.compile("//[^\n]*|/\\*.*?\\*/", Pattern.DOTALL);

  private Params() {}

  static List<ExportInfo.Param> of(SymbolIndex index, Map<String, String> overrides) {
    return index.symbols().stream()
        .filter(symbol -> symbol.kind() == Symbol.Kind.PARAM)
        .map(
            param ->
                new ExportInfo.Param(
                    param.qualifiedName(),
                    overrides.getOrDefault(param.qualifiedName(), expression(param))))
        .toList();
  }

  private static String expression(Symbol param) {
    String afterName =
        param.extent().text().substring(param.declaration().end() - param.extent().start());
    String code = COMMENT.matcher(afterName).replaceAll(" ");
    return code.substring(code.indexOf('=') + 1, code.lastIndexOf(';'))
        .strip()
        .replaceAll("\\s+", " ");
  }
}
