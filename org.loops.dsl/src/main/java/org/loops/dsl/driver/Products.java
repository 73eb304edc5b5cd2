package org.loops.dsl.driver;

import com.google.common.base.Suppliers;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.loops.dsl.Product;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.emit.Assembly;
import org.loops.dsl.backend.emit.CHeader;
import org.loops.dsl.backend.emit.ExportInfo;
import org.loops.dsl.backend.emit.ExportedApi;
import org.loops.dsl.backend.emit.ForeignTypes;
import org.loops.dsl.backend.emit.RustDeclarations;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.ir.safety.ArgumentAlignments;

/** Writes the texts that a compilation was asked for, once its steps have run. */
final class Products {
  private Products() {}

  /** Gives none if the program is refused, which it may be only now. */
  static Map<Product, String> of(Program sliced, Optional<Assembly> assembly, Run run) {
    if (assembly.isEmpty()) {
      // Plain Jasmin needs no machine code, so a run that stops early gives it too.
      Passes.writePlainly(sliced, run);
    }
    if (run.isRefused()) {
      return Map.of();
    }
    BackEnd backEnd = run.backEnd();
    ForeignTypes types = backEnd.foreignTypes(run.convention());
    Supplier<ExportedApi> exports = Suppliers.memoize(() -> exports(sliced, run));
    Map<String, String> overrides = run.options().source().params();
    Map<Product, String> products = new EnumMap<>(Product.class);
    for (Product product : run.options().products()) {
      Optional<String> text =
          switch (product) {
            case ASM -> assembly.map(Assembly::text);
            case JASMIN -> run.plain;
            case HEADER -> Optional.of(new CHeader(exports.get(), types).text());
            case RUST -> Optional.of(new RustDeclarations(exports.get(), types).text());
            case EXPORT_INFO ->
                assembly.map(
                    done ->
                        ExportInfo.json(
                            run.options().target().processor().toString(),
                            exports.get(),
                            Params.of(run.analysis.symbols(), overrides)));
          };
      text.ifPresent(made -> products.put(product, made));
    }
    return run.isRefused() ? Map.of() : Collections.unmodifiableMap(products);
  }

  private static ExportedApi exports(Program sliced, Run run) {
    return new ExportedApi(
        sliced,
        run.options().target().symbols(),
        alignments(sliced, run),
        run.features,
        run.safety
            .filter(report -> run.options().declaresPointers())
            .map(report -> PointerParameters.of(sliced, report))
            .orElse(Map.of()));
  }

  /** Callers are told just what the safety check presumes. */
  private static ArgumentAlignments alignments(Program sliced, Run run) {
    return run.safety
        .map(SafetyChecker.Report::alignments)
        .orElseGet(
            () ->
                SafetyChecker.alignments(
                    AlignedAccesses.demandedIn(sliced),
                    run.analysis.safety(),
                    run.reporter(),
                    run::isCancelled));
  }
}
