package org.loops.dsl.ide.cli;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.Options;
import org.loops.dsl.Product;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.ide.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that a compilation's result depends on. */
public final class Flags {
  @Spec CommandSpec command;

  @Option(
      names = "--emit",
      paramLabel = "KIND",
      description = "asm (default), jasmin (plain), header (C) or rust.")
  Optional<String> emitted = Optional.empty();

  @Option(names = "-pasm", description = "Print the assembly.")
  boolean printsAssembly;

  @Option(names = "-ptyping", hidden = true)
  boolean printsJasmin;

  @Option(
      names = "-print-export-info-json",
      description = "Print the export functions' signatures.")
  boolean printsExportInfo;

  @Option(
      names = "-slice",
      paramLabel = "FUNCTION",
      description = "Compile only this function. May be repeated.")
  List<String> slice = new ArrayList<>();

  @Option(names = "--strict", description = "Accept only plain Jasmin, as jasminc does.")
  boolean strict;

  @Option(names = "-O0", description = "Turn off the optional optimisations.")
  boolean literal;

  @Mixin SpillFlags spills = new SpillFlags();

  @Option(names = "--verify", description = "Check the result of each pass.")
  boolean verify;

  @Mixin SafetyFlags safety = new SafetyFlags();
  @Mixin ValidationFlags validation = new ValidationFlags();
  @Mixin Libraries libraries = new Libraries();
  @Mixin ParamFlags params = new ParamFlags();
  @Mixin TargetFlags target = new TargetFlags();
  @Mixin WarningFlags warnings = new WarningFlags();
  @Mixin JasmincFlags jasminc = new JasmincFlags();

  /** Reads options as the command line does, for a caller that compiles in its own process. */
  public static Flags parse(List<String> arguments) {
    Flags flags = new Flags();
    Main.configured(new CommandLine(flags)).parseArgs(arguments.toArray(String[]::new));
    return flags;
  }

  public Options options(Map<String, String> environment) {
    return options(environment, Caller.THIS_PROCESS);
  }

  Options options(Terminal terminal) {
    return options(terminal.environment(), terminal.caller());
  }

  private Options options(Map<String, String> environment, Sources sources) {
    Set<Product> products = printed(false);
    products.add(written());
    return Options.builder()
        .libraries(libraries.directories(environment))
        .params(params.values)
        .strict(strict)
        .sources(sources)
        .slice(slice)
        .autoSpill(spills.choice())
        .optimise(!literal)
        .target(target.options())
        .products(products)
        .warnings(warnings.warnings())
        .verify(verify)
        .safety(safety.request())
        .validation(validation.request())
        .declaresPointers(safety.declaresPointers)
        .build();
  }

  /** An option that asks for a proof, if one does. */
  Optional<String> check() {
    return safety.checks
        ? Optional.of("-checksafety")
        : Optional.of("--validate").filter(any -> validation.validates);
  }

  /** What goes into the output file. */
  Product written() {
    return Choice.of(
        command,
        "--emit",
        emitted.orElse("asm"),
        Map.of(
            "asm",
            Product.ASM,
            "jasmin",
            Product.JASMIN,
            "header",
            Product.HEADER,
            "rust",
            Product.RUST));
  }

  /** What goes to standard output. As with jasminc, that is nothing unless it is asked for. */
  Set<Product> printed(boolean hasOutputFile) {
    Set<Product> printed = EnumSet.noneOf(Product.class);
    if (!hasOutputFile && emitted.isPresent()) {
      printed.add(written());
    }
    if (printsAssembly) {
      printed.add(Product.ASM);
    }
    if (printsJasmin) {
      printed.add(Product.JASMIN);
    }
    if (printsExportInfo) {
      printed.add(Product.EXPORT_INFO);
    }
    return printed;
  }
}
