package org.loops.dsl.ide.lsp;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.loops.dsl.Options;
import org.loops.dsl.Warnings;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.frontend.Sources;

/**
 * The options of {@code loopc lsp}, and what the editor has set since.
 *
 * @param includePaths they win over {@code -I} and {@code JASMINPATH}
 */
record Settings(Options compiler, Map<String, Path> includePaths, Set<InlayHints.Kind> hints) {
  private record Written(Map<String, String> includePaths, Map<String, Boolean> inlayHints) {}

  static Settings of(Options compiler) {
    return new Settings(compiler, Map.of(), EnumSet.allOf(InlayHints.Kind.class));
  }

  /**
   * Takes the section {@code loopc} of the editor's settings, if there is one.
   *
   * @param base where a relative path starts
   */
  Settings updated(Object json, Path base, Consumer<String> complain) {
    if (!(json instanceof JsonObject all && all.get("loopc") instanceof JsonObject section)) {
      return this;
    }
    try {
      Written written = new Gson().fromJson(section, Written.class);
      Map<String, Path> paths = new HashMap<>();
      orEmpty(written.includePaths())
          .forEach((name, path) -> paths.put(name, base.resolve(String.valueOf(path)).normalize()));
      Set<InlayHints.Kind> shown = EnumSet.allOf(InlayHints.Kind.class);
      shown.removeIf(
          kind -> Objects.equals(orEmpty(written.inlayHints()).get(kind.setting), false));
      return new Settings(compiler, paths, shown);
    } catch (JsonParseException | InvalidPathException malformed) {
      complain.accept("loopc ignores its settings, which are malformed: " + malformed.getMessage());
      return this;
    }
  }

  private static <T> Map<String, T> orEmpty(Map<String, T> absent) {
    return Objects.requireNonNullElse(absent, Map.of());
  }

  Map<String, Path> libraries() {
    Map<String, Path> libraries = new HashMap<>();
    compiler
        .source()
        .libraries()
        .forEach((name, path) -> libraries.put(name, path.toAbsolutePath()));
    libraries.putAll(includePaths);
    return libraries;
  }

  /** Every warning is on, since hints and fixes come also from those that are not shown. */
  Options options(Sources sources) {
    return new Options(
        new FrontEnd.Options(libraries(), compiler.source().strict(), sources),
        compiler.slice(),
        compiler.autoSpill(),
        compiler.optimise(),
        compiler.target(),
        Set.of(),
        new Warnings(EnumSet.allOf(Code.class), false),
        compiler.verify());
  }

  boolean shows(Diagnostic diagnostic) {
    return diagnostic.isError() || compiler.warnings().enabled().contains(diagnostic.code());
  }
}
