package org.loops.dsl.ide.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.PassFailure;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Product;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.ir.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** {@code loopc FILE -o OUTPUT}. */
@Command(
    name = "loopc",
    customSynopsis = "loopc [OPTIONS] FILE.jazz [-o OUTPUT]",
    description = "Compiles Jasmin to x86-64 assembly. Without -o, it only checks the program.")
final class CompileCommand implements Callable<Integer> {
  private CommandSpec command;

  @Parameters(paramLabel = "FILE", arity = "0..1", hidden = true)
  Optional<Path> file = Optional.empty();

  @Option(
      names = "-o",
      paramLabel = "OUTPUT",
      description = "Write this file, only if all goes well.")
  Optional<Path> output = Optional.empty();

  @Mixin Flags flags = new Flags();
  @Mixin Tracing tracing = new Tracing();

  @Option(names = "-print-dependencies", description = "Only print the required files.")
  boolean printsDependencies;

  @Mixin ColourFlag colour = new ColourFlag();

  @Option(names = "-help-intrinsics", description = "List the instructions.")
  boolean listsIntrinsics;

  @Option(
      names = {"-version", "--version"},
      description = "Print the version.")
  boolean printsVersion;

  @Option(
      names = {"-help", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Print this help.")
  boolean printsHelp;

  private Terminal terminal;

  CompileCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Spec
  void setCommand(CommandSpec spec) {
    command = spec;
    JasmincPasses.addUntilOptions(spec);
  }

  @Override
  public Integer call() {
    terminal = colour.applyTo(terminal);
    if (flags.safety.checks && (printsVersion || listsIntrinsics || printsDependencies)) {
      throw new ParameterException(
          command.commandLine(),
          "-checksafety cannot go with an option that only prints and stops");
    }
    if (printsVersion || listsIntrinsics) {
      terminal.print(printsVersion ? About.version() : About.intrinsics());
      return Main.DONE;
    }
    Options options = flags.options(terminal);
    Path entry =
        file.orElseThrow(
            () -> new ParameterException(command.commandLine(), "no source file is given"));
    Observer observer = tracing.observer(terminal);
    Libraries.warnings(terminal.environment())
        .forEach(message -> terminal.warn(message, options.warnings()));
    if (!flags.safety.checks
        && command.commandLine().getParseResult().hasMatchedOption("-safetyparam")) {
      terminal.warn("-safetyparam does nothing without -checksafety", options.warnings());
    }
    requireReadable(entry, terminal.caller());
    try {
      return printsDependencies
          ? printDependencies(Pipeline.check(entry, options, observer), options)
          : deliver(Pipeline.compileUntil(lastPass(), entry, options, observer), options);
    } catch (PassFailure bug) {
      terminal.report(bug.diagnostics());
      throw bug;
    }
  }

  /** As with jasminc, {@code -checksafety} compiles nothing unless some output is asked for. */
  private Pass lastPass() {
    boolean onlyChecks = flags.safety.checks && output.isEmpty() && flags.printed(false).isEmpty();
    return onlyChecks ? Pass.FRONTEND : JasmincPasses.until(command.commandLine().getParseResult());
  }

  /** Opens nothing, since a pipe can be read only once. */
  static void requireReadable(Path file, Caller caller) {
    Path located = caller.locate(file.normalize());
    try {
      file.getFileSystem().provider().checkAccess(located, AccessMode.READ);
      if (Files.isDirectory(located)) {
        throw new FileSystemException(file.toString(), null, "is a directory");
      }
    } catch (IOException e) {
      throw new Failure("cannot read " + file, e);
    }
  }

  private int printDependencies(Pipeline.Checked checked, Options options) {
    if (checked.isRefused()) {
      terminal.report(checked.diagnostics(), options.warnings()::isFatal);
      return Main.REFUSED;
    }
    terminal.print(
        checked.source().files().stream()
            .skip(1)
            .map(each -> forMake(each.name()))
            .collect(joining(" ", "", "\n")));
    return Main.DONE;
  }

  private static String forMake(String path) {
    return path.replaceAll("[ \\t#:]", "\\\\$0").replace("$", "$$");
  }

  private int deliver(Compilation result, Options options) {
    terminal.report(result.diagnostics(), options.warnings()::isFatal);
    Set<Product> printed = flags.printed(output.isPresent());
    result.safety().ifPresent(report -> terminal.err().append(report.text()).flush());
    if (result.isRefused()) {
      return Main.REFUSED;
    }
    checkSlices(result.source(), options);
    if (result.safety().filter(report -> report.verdicts().isEmpty()).isPresent()) {
      throw new Failure("-checksafety: there is no export function to check");
    }
    // Standard output may be on its way to the assembler.
    PrintWriter remarks = printed.isEmpty() ? terminal.out() : terminal.err();
    remarks.append(result.evaluations()).flush();
    printed.stream()
        .filter(result.products()::containsKey)
        .forEach(product -> terminal.print(result.products().get(product)));
    if (output.isPresent() && result.products().containsKey(flags.written())) {
      List<Path> inputs =
          result.source().files().stream().map(each -> Path.of(each.name())).toList();
      OutputFile.requireDistinct(output.get(), inputs, terminal.caller());
      OutputFile.write(output.get(), result.products().get(flags.written()), terminal);
    }
    return Main.DONE;
  }

  /** The safety check must not pass without having seen each function that is named. */
  private void checkSlices(Analysis source, Options options) {
    for (String name : options.slice()) {
      Optional<Function> named =
          source.program().functions().stream().filter(each -> each.isNamed(name)).findFirst();
      if (flags.safety.checks && named.filter(Function::isExported).isEmpty()) {
        throw new Failure("-slice: there is no export function `" + name + "` to check");
      }
      if (named.isEmpty()) {
        terminal.warn("-slice: there is no function `" + name + "`", options.warnings());
      }
    }
  }
}
