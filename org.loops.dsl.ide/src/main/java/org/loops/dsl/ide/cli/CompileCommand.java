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
import org.loops.dsl.Options;
import org.loops.dsl.Pass;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Product;
import org.loops.dsl.ide.terminal.Caller;
import org.loops.dsl.ide.terminal.Failure;
import org.loops.dsl.ide.terminal.OutputFile;
import org.loops.dsl.ide.terminal.Terminal;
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
    description = "Compiles Jasmin to assembly. Without -o, it only checks the program.")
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

  @Option(
      names = "-MF",
      paramLabel = "FILE",
      description = "Write what OUTPUT depends on, as a rule for make.")
  Optional<Path> rule = Optional.empty();

  @Mixin MessageFlags messages = new MessageFlags();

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
    terminal = messages.applyTo(terminal);
    boolean prints = printsVersion || listsIntrinsics || printsDependencies;
    if (flags.check().isPresent() && prints) {
      throw usage(flags.check().get() + " cannot go with an option that only prints and stops");
    }
    if (terminal.report().isWanted() && (prints || !flags.printed(output.isPresent()).isEmpty())) {
      throw usage("--format takes standard output, so no other option can print there");
    }
    if (printsVersion || listsIntrinsics) {
      terminal.print(
          printsVersion
              ? About.version()
              : About.intrinsics(flags.target.options().processor().target()));
      return Main.DONE;
    }
    if (rule.isPresent()
        && (output.isEmpty() || located(rule.get()).equals(located(output.get())))) {
      throw usage("-MF needs another file under -o, as the target of its rule");
    }
    Compiling compiling = new Compiling(flags, tracing, terminal);
    Path entry = file.orElseThrow(() -> usage("no source file is given"));
    return printsDependencies
        ? printDependencies(compiling.check(entry), compiling.options())
        : compiling.run(entry, lastPass(), terminal.err(), this::deliver);
  }

  /** As with jasminc, {@code -checksafety} compiles nothing unless some output is asked for. */
  private Pass lastPass() {
    Pass last = JasmincPasses.until(command.commandLine().getParseResult());
    if (!flags.validation.validates) {
      boolean onlyChecks =
          flags.safety.checks && output.isEmpty() && flags.printed(false).isEmpty();
      return onlyChecks ? Pass.FRONTEND : last;
    }
    if (last.compareTo(Pass.EMISSION) < 0 || flags.printed(false).contains(Product.JASMIN)) {
      throw usage("--validate proves the assembly, so it cannot go with -until or plain Jasmin");
    }
    return Pass.VALIDATION;
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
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
      terminal.report(checked.diagnostics(), options.warnings()::isFatal, checked.source());
      return Main.REFUSED;
    }
    terminal.print(
        checked.source().files().stream()
            .skip(1)
            .map(each -> forMake(each.name()))
            .collect(joining(" ", "", "\n")));
    return Main.DONE;
  }

  private Path located(Path name) {
    return terminal.caller().locate(name).toAbsolutePath().normalize();
  }

  /** Each required file is a target too, so that make goes on when one has been deleted. */
  private static String makeRule(Path target, List<Path> inputs) {
    List<String> names = inputs.stream().map(each -> forMake(each.toString())).distinct().toList();
    return "%s: %s\n".formatted(forMake(target.toString()), String.join(" ", names))
        + names.stream().skip(1).map(name -> name + ":\n").collect(joining());
  }

  private static String forMake(String path) {
    return path.replaceAll("[ \\t#:]", "\\\\$0").replace("$", "$$");
  }

  private void deliver(Compilation result) {
    Set<Product> printed = flags.printed(output.isPresent());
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
      if (rule.isPresent()) {
        OutputFile.requireDistinct(rule.get(), inputs, terminal.caller());
        OutputFile.write(rule.get(), makeRule(output.get(), inputs), terminal);
      }
      OutputFile.write(output.get(), result.products().get(flags.written()), terminal);
    }
  }
}
