package org.loops.dsl.ide.lsp.workspace;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.Options;
import org.loops.dsl.Warnings;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.frontend.Sources;

/**
 * The options of {@code loopc lsp}, and what the editor has set since.
 *
 * @param includePaths they win over {@code -I} and {@code JASMINPATH}
 */
public record Settings(
    Options compiler,
    Map<String, Path> includePaths,
    Set<Hint> hints,
    SecretsView.Coverage secrets) {
  /** Each kind of inlay hint can be turned off, by its key under {@code loopc.inlayHints}. */
  public enum Hint {
    REGISTERS("registers"),
    PRESSURE("registersInUse"),
    MOVES("addedMoves"),
    LANES("lanes");

    public final String setting;

    Hint(String setting) {
      this.setting = setting;
    }
  }

  public static Settings of(Options compiler) {
    return new Settings(
        compiler, Map.of(), EnumSet.allOf(Hint.class), SecretsView.Coverage.ANNOTATED);
  }

  public Settings with(String library, Path directory) {
    Map<String, Path> paths = new HashMap<>(includePaths);
    paths.put(library, directory);
    return new Settings(compiler, paths, hints, secrets);
  }

  boolean compilesAs(Settings other) {
    return compiler.equals(other.compiler)
        && includePaths.equals(other.includePaths)
        && secrets == other.secrets;
  }

  public Map<String, Path> libraries() {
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
    return compiler.toBuilder()
        .libraries(libraries())
        .sources(sources)
        .products(Set.of())
        .validation(Optional.empty())
        .warnings(new Warnings(EnumSet.allOf(Code.class), false))
        .safety(
            compiler.safety().map(request -> new SafetyChecker.Request(request.pointers(), true)))
        .build();
  }

  public boolean shows(Diagnostic diagnostic) {
    return diagnostic.isError() || compiler.warnings().enabled().contains(diagnostic.code());
  }
}
