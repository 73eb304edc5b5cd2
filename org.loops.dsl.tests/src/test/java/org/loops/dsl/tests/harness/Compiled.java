package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.Compilation;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.Product;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.TerminalRenderer;
import org.loops.dsl.driver.Driver;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.driver.Slicing;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ir.Program;

/** One run of the compiler in this process, under command-line flags, with all its checks on. */
public record Compiled(Path file, List<String> flags, Compilation result) {
  private static final Pattern MNEMONIC =
      Pattern.compile("^[ \\t]+(?!endbr64)([a-z]\\w*)\\b(?!:)", Pattern.MULTILINE);

  /** A proof of a wrong text may use all that it gets. */
  private static final long BUDGET_OF_EDITS = 2_000_000;

  public static Compiled source(String text, String... flags) {
    return file(saved(text), flags);
  }

  public static Path saved(String text) {
    return Tools.write(Tools.directory().resolve("test.jazz"), text);
  }

  public static Compiled file(Path file, String... flags) {
    Compilation result = Pipeline.compile(file, options(List.of(flags)).build(), Observer.NONE);
    return new Compiled(file, List.of(flags), result);
  }

  private static Options.Builder options(List<String> flags) {
    return Flags.parse(flags).options(Map.of()).toBuilder().verify(true);
  }

  /** The same file, with that text proved in the place of loopc's own. */
  public Compiled validating(String assembly) {
    var request =
        new Validation.Request(Optional.of(new SourceFile("given.s", assembly)), BUDGET_OF_EDITS);
    Options options = options(flags).validation(Optional.of(request)).build();
    return new Compiled(file, flags, Pipeline.compile(file, options, Observer.NONE));
  }

  /** Under {@code --validate} and no other check, with what the observer makes of each step. */
  public static Compiled validated(Path file, List<String> flags, Observer revising) {
    Options options =
        options(ImmutableList.<String>builder().add("--validate").addAll(flags).build())
            .verify(false)
            .build();
    return new Compiled(file, flags, Pipeline.compile(file, options, revising));
  }

  /** Fails the test unless the validator has run. */
  public Map<String, Validation.Verdict> verdicts() {
    assertWithMessage("%s", messages()).that(result.validation()).isPresent();
    return result.validation().orElseThrow().verdicts();
  }

  /** Each once. */
  public List<Code> codes() {
    return diagnostics().stream().map(Diagnostic::code).distinct().toList();
  }

  /** The same file under more flags. */
  public Compiled with(String... more) {
    return file(file, plus(more));
  }

  /** What {@code --emit=jasmin} makes of the file. */
  public String plainJasmin() {
    return with("--emit=jasmin").product(Product.JASMIN);
  }

  /** The plain Jasmin, compiled again under more flags. It must read back as what was printed. */
  public Compiled roundTrip(String... more) {
    // Like jasminc, it knows no levels.
    String[] given =
        Stream.of(plus(more)).filter(each -> !each.startsWith("-march")).toArray(String[]::new);
    Compiled plain = source(plainJasmin(), given);
    Program read = plain.succeeded().source().program();
    Program printed =
        Driver.onDeepStack(
            () -> Driver.plainJasmin(Slicing.withoutTests(result.source().program())).program());
    assertWithMessage("%s, as it reads back", plain.file)
        .that(Structure.of(read))
        .isEqualTo(Structure.of(printed));
    return plain;
  }

  /** The plain Jasmin, compiled by jasminc. */
  public Library linkThroughJasminc() {
    return new Library(
        result.source().program(), JasminTools.assembly(plainJasmin(), processor()), false);
  }

  public Processor processor() {
    return Processor.of(result.source().program().target());
  }

  public List<Diagnostic> diagnostics() {
    return result.diagnostics();
  }

  /** The diagnostics as a terminal shows them. */
  public String messages() {
    return diagnostics().stream().map(new TerminalRenderer(false)::render).collect(joining());
  }

  /** A product that the flags ask for. Fails the test if the program was refused. */
  public String product(Product product) {
    return succeeded().products().get(product);
  }

  public String assembly() {
    return succeeded().assembly().text();
  }

  /** The mnemonic of each instruction in the assembly, but for the mark at each entry. */
  public List<String> mnemonics() {
    return MNEMONIC.matcher(assembly()).results().map(match -> match.group(1)).toList();
  }

  public Library link() {
    return new Library(result.source().program(), assembly());
  }

  /** An executable, made with a C file that has the {@code main} function. */
  public Path linkWith(Path driver) {
    return Tools.link(assembly(), driver);
  }

  private Compilation succeeded() {
    if (result.isRefused()) {
      assertWithMessage("refused under %s:\n%s", flags, messages()).fail();
    }
    return result;
  }

  private String[] plus(String... more) {
    List<String> all = new ArrayList<>(flags);
    all.addAll(List.of(more));
    return all.toArray(String[]::new);
  }
}
