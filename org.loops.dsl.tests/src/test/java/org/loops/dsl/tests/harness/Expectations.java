package org.loops.dsl.tests.harness;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;

/**
 * Checks a {@code .jazz} file against the comments in it.
 *
 * <pre>
 * x = y; // error E0201          exactly these lines have these codes; several codes may follow
 * x = y; // warning W0104        the same for warnings
 * // says: TEXT                  the messages contain this text
 * // flags: -wea -I Lib=$DIR/a   for the compiler; $DIR is the file's directory
 * // expect f(3, "0a0b") -> 7, "0b0a"
 *                                the first result, then each buffer; _ is not compared
 * // at most 8 instructions      in the whole assembly; also: at most 1 jumps
 * // assembly has: REGEX         also: assembly lacks: REGEX
 * // not strict                  a call needs a scratch register that no split can spell out
 * // not for jasminc: WHY        jasminc refuses the output of --emit=jasmin, for a limit of its own
 * // not interpreted: WHY        the calls do something that Jasmin leaves undefined
 * </pre>
 *
 * <p>A valid program must give its results in the interpreter, by default, under {@code -O0}, in
 * Intel syntax, and after {@code --emit=jasmin} under {@code --strict}. Lines on the assembly apply
 * to the default only.
 */
public final class Expectations {
  private static final Pattern MARK =
      Pattern.compile("// (?:error|warning)((?: [EW]\\d{4})*)\\s*$");
  private static final Pattern VALUE = Pattern.compile("\"[^\"]*\"|[-\\w]+");
  private static final Pattern WORD = Pattern.compile("\\S+");

  private final Path file;
  private final String text;

  private Expectations(Path file) {
    this.file = file;
    this.text = Tools.read(file);
  }

  public static void check(Path file) {
    new Expectations(file).check();
  }

  /** A valid program must give its results when jasminc compiles its plain Jasmin. */
  public static void checkThroughJasminc(Path file) {
    Expectations expected = new Expectations(file);
    Compiled compiled = Compiled.file(file, expected.flags());
    if (compiled.result().isRefused()) {
      return;
    }
    if (expected.directives("not for jasminc: .+").isEmpty()) {
      expected.checkCalls(compiled.linkThroughJasminc(), "jasminc");
    } else {
      assertWithMessage("jasminc's exit status")
          .that(JasminTools.jasminc(compiled.plainJasmin()).status())
          .isNotEqualTo(0);
    }
  }

  private void check() {
    Compiled compiled = Compiled.file(file, flags());
    checkDiagnostics(compiled);
    if (compiled.result().isRefused()) {
      return;
    }
    checkAssembly(compiled);
    checkInterpreter(compiled);
    Set<String> alreadyRun = new HashSet<>();
    for (Compiled variant :
        List.of(compiled, compiled.with("-O0"), compiled.with("-intel"), roundTrip(compiled))) {
      if (alreadyRun.add(variant.assembly())) {
        checkCalls(variant.link(), variant.flags().toString());
      }
    }
  }

  private String[] flags() {
    return directives("flags: (.*)").stream()
        .flatMap(line -> WORD.matcher(line.group(1)).results())
        .map(word -> word.group().replace("$DIR", file.getParent().toString()))
        .toArray(String[]::new);
  }

  private void checkDiagnostics(Compiled compiled) {
    Set<String> marked = new TreeSet<>();
    List<String> lines = text.lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      String where = file.getFileName() + ":" + (at + 1) + " ";
      MARK.matcher(lines.get(at))
          .results()
          .flatMap(
              mark ->
                  WORD.matcher(mark.group(1).isEmpty() ? "(no-code-given)" : mark.group(1))
                      .results())
          .forEach(code -> marked.add(where + code.group()));
    }
    Set<String> reported = new TreeSet<>();
    for (Diagnostic each : compiled.diagnostics()) {
      Path source = Path.of(each.span().file().name()).getFileName();
      reported.add(source + ":" + each.span().line() + " " + each.code().id());
    }
    assertWithMessage("%s", compiled.messages()).that(reported).containsExactlyElementsIn(marked);
    for (MatchResult says : directives("says: (.*)")) {

      assertThat(compiled.messages()).contains(says.group(1));
    }
  }

  private void checkAssembly(Compiled compiled) {
    for (MatchResult limit : directives("at most (\\d+) (instructions|jumps)")) {
      String prefix = limit.group(2).equals("jumps") ? "j" : "";
      assertWithMessage("%s in\n%s", limit.group(2), compiled.assembly())
          .that(compiled.mnemonics().stream().filter(name -> name.startsWith(prefix)).count())
          .isAtMost(Long.parseLong(limit.group(1)));
    }
    directives("assembly has: (.*)")
        .forEach(has -> assertThat(compiled.assembly()).containsMatch(has.group(1)));
    directives("assembly lacks: (.*)")
        .forEach(lacks -> assertThat(compiled.assembly()).doesNotContainMatch(lacks.group(1)));
  }

  private Compiled roundTrip(Compiled compiled) {
    if (!directives("not strict").isEmpty()) {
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

  private List<MatchResult> calls() {
    List<MatchResult> calls = directives("expect (\\w+)\\((.*)\\) -> (.*)");
    assertWithMessage("well-formed expect lines")
        .that(calls)
        .hasSize(directives("expect .*").size());
    return calls;
  }

  private static List<Argument> arguments(MatchResult call) {
    return values(call.group(2)).stream().map(Expectations::argument).toList();
  }

  private void checkInterpreter(Compiled compiled) {
    if (!directives("not interpreted: .+").isEmpty()) {
      return;
    }
    Interpreted program = new Interpreted(compiled.result().source().program());
    for (MatchResult call : calls()) {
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
      for (MatchResult call : calls()) {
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

  private List<MatchResult> directives(String form) {
    return Pattern.compile("^// " + form + "$", Pattern.MULTILINE).matcher(text).results().toList();
  }
}
