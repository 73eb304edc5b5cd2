package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.Observer;
import org.loops.dsl.Validation;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.tests.harness.Directives.Kind;

/**
 * Checks a {@code .jazz} file against the comments in it.
 *
 * <pre>
 * x = y; // error E0201          exactly these lines have these codes; several codes may follow
 * x = y; // warning W0104        the same for warnings
 * // says: TEXT                  the messages contain this text
 * // flags: -wea -I Lib=$DIR/a   for the compiler; $DIR is the file's directory
 * // arch riscv                  all is checked for each such target, and else for x86-64
 * // loopc ct --sct              the marks are this command's, and the program is not run
 * // expect f(3, "0a0b") -> 7, "0b0a"
 *                                the first result, then each buffer; _ is not compared
 * // at most 8 instructions      in the whole assembly; also: at most 1 jumps
 * // assembly has: REGEX         also: assembly lacks: REGEX
 * // not strict                  a call needs a scratch register that no split can spell out
 * // no plain form: WHY          --emit=jasmin refuses the program
 * // not for jasminc: WHY        jasminc refuses the output of --emit=jasmin, for a limit of its own
 *                                with loopc ct: jasmin-ct gives other verdicts
 * // not interpreted: WHY        the calls do something that Jasmin leaves undefined
 * // not validated: WHY          the validator falls short of one of the two proofs
 * </pre>
 *
 * <p>A valid program must give its results in the interpreter, by default, under {@code -O0}, in
 * Intel syntax, and after {@code --emit=jasmin} under {@code --strict}. It must be validated by
 * default and under {@code -O0}. Lines on the assembly apply to the default only. Any other comment
 * must be prose, as {@link Directives} defines it.
 */
public final class Expectations {
  private static final Pattern VALUE = Pattern.compile("\"[^\"]*\"|[-\\w]+");

  private final Path file;
  private final Directives directives;

  private final Optional<String> arch;

  private Expectations(Path file, Directives directives, Optional<String> arch) {
    this.file = file;
    this.directives = directives;
    this.arch = arch;
  }

  private static Stream<Expectations> forEachTarget(Path file) {
    Directives directives = new Directives(Tools.read(file));
    return directives.has(Kind.ARCH)
        ? directives.all(Kind.ARCH).stream()
            .map(line -> new Expectations(file, directives, Optional.of(line.group(1))))
        : Stream.of(new Expectations(file, directives, Optional.empty()));
  }

  public static void check(Path file) {
    forEachTarget(file).forEach(Expectations::check);
  }

  /** A call that a program's comments make. */
  public record Call(String symbol, List<Argument> arguments) {}

  public static List<Call> callsOf(Path file) {
    return new Directives(Tools.read(file))
        .all(Kind.EXPECT).stream().map(call -> new Call(call.group(1), arguments(call))).toList();
  }

  /** A valid program must give its results when jasminc compiles its plain Jasmin. */
  public static void checkThroughJasminc(Path file) {
    forEachTarget(file).forEach(Expectations::checkThroughJasminc);
  }

  private void checkThroughJasminc() {
    if (directives.has(Kind.CT)) {
      SecretsExpectations.in(file, directives).forEach(SecretsExpectations::checkWithJasminCt);
      return;
    }
    Compiled compiled = Compiled.file(file, flags());
    if (compiled.result().isRefused() || directives.has(Kind.NO_PLAIN_FORM)) {
      return;
    }
    if (!directives.has(Kind.NOT_FOR_JASMINC)) {
      checkCalls(compiled.linkThroughJasminc(), "jasminc");
    } else {
      assertWithMessage("jasminc's exit status")
          .that(JasminTools.jasminc(compiled.plainJasmin(), compiled.processor()).status())
          .isNotEqualTo(0);
    }
  }

  private void check() {
    if (directives.has(Kind.CT)) {
      requireOnly(EnumSet.of(Kind.CT, Kind.SAYS, Kind.NOT_FOR_JASMINC));
      SecretsExpectations.in(file, directives).forEach(SecretsExpectations::check);
      return;
    }
    Compiled compiled = Compiled.file(file, flags());
    checkDiagnostics(compiled);
    if (compiled.result().isRefused()) {
      requireOnly(EnumSet.of(Kind.SAYS, Kind.FLAGS, Kind.ARCH));
      return;
    }
    checkAssembly(compiled);
    checkInterpreter(compiled);
    Set<String> alreadyRun = new HashSet<>();
    Compiled intel = compiled.processor() == Processor.X86_64 ? compiled.with("-intel") : compiled;
    for (Compiled variant : List.of(compiled, compiled.with("-O0"), intel, roundTrip(compiled))) {
      if (alreadyRun.add(variant.assembly())) {
        checkCalls(variant.link(), variant.flags().toString());
      }
    }
    checkValidation();
  }

  /** A proof can be slow to fail, so an exempt program gets only a small budget. */
  private void checkValidation() {
    boolean isExempt = directives.has(Kind.NOT_VALIDATED);
    Set<Validation.Verdict> verdicts = EnumSet.noneOf(Validation.Verdict.class);
    StringBuilder messages = new StringBuilder();
    for (String variant : List.of("", "-O0")) {
      List<String> flags = new ArrayList<>(List.of(flags()));
      flags.addAll(Directives.words(variant + (isExempt ? " --budget=100000" : "")));
      Compiled proved = Compiled.validated(file, flags, Observer.NONE);
      verdicts.addAll(proved.verdicts().values());
      verdicts.remove(Validation.Verdict.VALIDATED);
      messages.append("under %s:\n%s".formatted(flags, proved.messages()));
      if (!verdicts.isEmpty()) {
        break;
      }
    }
    assertWithMessage("%s", messages).that(verdicts).doesNotContain(Validation.Verdict.DIFFERS);
    assertWithMessage("whether a proof fails, %s", messages)
        .that(!verdicts.isEmpty())
        .isEqualTo(isExempt);
  }

  private void requireOnly(EnumSet<Kind> checked) {
    assertWithMessage("directives that this program would leave unchecked")
        .that(Stream.of(Kind.values()).filter(directives::has).toList())
        .containsNoneIn(EnumSet.complementOf(checked));
  }

  private String[] flags() {
    Stream<String> own =
        directives.all(Kind.FLAGS).stream()
            .flatMap(line -> Directives.words(line.group(1)).stream())
            .map(word -> word.replace("$DIR", file.getParent().toString()));
    return Stream.concat(own, arch.map(name -> "-arch=" + name).stream()).toArray(String[]::new);
  }

  private void checkDiagnostics(Compiled compiled) {
    Set<String> marked = new TreeSet<>();
    for (Directives.Mark mark : directives.marks()) {
      marked.add(file.getFileName() + ":" + mark.line() + " " + mark.code());
    }
    Set<String> reported = new TreeSet<>();
    for (Diagnostic each : compiled.diagnostics()) {
      Path source = Path.of(each.span().file().name()).getFileName();
      reported.add(source + ":" + each.span().line() + " " + each.code().id());
    }
    assertWithMessage("%s", compiled.messages()).that(reported).containsExactlyElementsIn(marked);
    for (MatchResult says : directives.all(Kind.SAYS)) {
      assertThat(compiled.messages()).contains(says.group(1));
    }
  }

  private void checkAssembly(Compiled compiled) {
    for (MatchResult limit : directives.all(Kind.AT_MOST)) {
      String prefix = limit.group(2).equals("jumps") ? "j" : "";
      assertWithMessage("%s in\n%s", limit.group(2), compiled.assembly())
          .that(compiled.mnemonics().stream().filter(name -> name.startsWith(prefix)).count())
          .isAtMost(Long.parseLong(limit.group(1)));
    }
    directives
        .all(Kind.ASSEMBLY_HAS)
        .forEach(has -> assertThat(compiled.assembly()).containsMatch(has.group(1)));
    directives
        .all(Kind.ASSEMBLY_LACKS)
        .forEach(lacks -> assertThat(compiled.assembly()).doesNotContainMatch(lacks.group(1)));
  }

  private Compiled roundTrip(Compiled compiled) {
    if (directives.has(Kind.NO_PLAIN_FORM)) {
      assertThat(compiled.with("--emit=jasmin").codes()).containsExactly(Code.NOT_PLAIN_JASMIN);
      return compiled;
    }
    if (directives.has(Kind.NOT_STRICT)) {
      return compiled.roundTrip();
    }

    Compiled plain = compiled.roundTrip("--strict", "-wea");
    if (addsMoves(plain) && !addsMoves(compiled.with("-wea"))) {
      assertWithMessage("--emit=jasmin needs moves that the source does not:\n%s", plain.messages())
          .fail();
    }
    return plain;
  }

  private static boolean addsMoves(Compiled compiled) {
    return compiled.diagnostics().stream().anyMatch(each -> each.code() == Code.EXTRA_ASSIGNMENT);
  }

  private static List<Argument> arguments(MatchResult call) {
    return values(call.group(2)).stream().map(Expectations::argument).toList();
  }

  private void checkInterpreter(Compiled compiled) {
    if (directives.has(Kind.NOT_INTERPRETED)) {
      return;
    }
    Interpreted program = new Interpreted(compiled.result().source().program());
    for (MatchResult call : directives.all(Kind.EXPECT)) {
      try {
        Outcome outcome = program.call(call.group(1), arguments(call));
        compare(
            outcome,
            values(call.group(3)),
            Library.resultBits(program.function(call.group(1))),
            call);
      } catch (Refusal stop) {
        throw new AssertionError(
            call.group()
                + " stops the interpreter at "
                + stop.diagnostic().span()
                + ": "
                + stop.getMessage(),
            stop);
      } catch (AssertionError failure) {
        throw new AssertionError("in the interpreter: " + failure.getMessage(), failure);
      }
    }
  }

  private void checkCalls(Library library, String variant) {
    try (library) {
      for (MatchResult call : directives.all(Kind.EXPECT)) {
        List<Argument> arguments = arguments(call);
        for (Library.Placement placement : Library.Placement.values()) {
          Outcome outcome = library.call(call.group(1), arguments, placement);
          compare(outcome, values(call.group(3)), library.resultBits(call.group(1)), call);
        }
      }
    } catch (AssertionError failure) {
      throw new AssertionError("under " + variant + ": " + failure.getMessage(), failure);
    }
  }

  private static void compare(
      Outcome outcome, List<String> wanted, int resultBits, MatchResult call) {
    List<Argument> found = new ArrayList<>();
    found.add(
        outcome.results().isEmpty()
            ? new Argument.Buffer("no result")
            : Argument.of(outcome.results().get(0)));
    outcome.buffers().forEach(hex -> found.add(new Argument.Buffer(hex)));
    for (int at = 0; at < wanted.size(); at++) {
      if (!wanted.get(at).equals("_")) {
        Argument value = argument(wanted.get(at));
        if (value instanceof Argument.Word word && word.value().signum() < 0) {
          value = Argument.of(word.value().add(BigInteger.ONE.shiftLeft(resultBits)));
        }
        assertWithMessage("%s", call.group()).that(found.get(at)).isEqualTo(value);
      }
    }
  }

  private static List<String> values(String list) {
    return VALUE.matcher(list).results().map(MatchResult::group).toList();
  }

  private static Argument argument(String literal) {
    if (literal.startsWith("\"")) {
      return new Argument.Buffer(literal.replaceAll("[\" ]", ""));
    }
    String digits = literal.replace("_", "");
    return Argument.of(new BigInteger(digits.replace("0x", ""), digits.contains("0x") ? 16 : 10));
  }
}
