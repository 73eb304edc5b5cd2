package org.loops.dsl.tests.lsp;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.google.gson.Gson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CodeAction;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextEdit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.loops.dsl.Observer;
import org.loops.dsl.Options;
import org.loops.dsl.Pipeline;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.frontend.Analysis;
import org.loops.dsl.frontend.Sources;
import org.loops.dsl.ide.cli.Flags;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.print.Printer;
import org.loops.dsl.tests.harness.Argument;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.tests.harness.Expectations;
import org.loops.dsl.tests.harness.Expectations.Call;
import org.loops.dsl.tests.harness.Interpreted;
import org.loops.dsl.tests.harness.Outcome;
import org.loops.dsl.tests.harness.Tools;

/**
 * Applies each edit that the server offers on each test program, and judges the result without the
 * server: by the compiler's errors, and by what the interpreter makes of both versions.
 */
@ExtendWith(Project.Provider.class)
@Tag("slow")
class EveryFixTest {
  private static final Pattern LOOP = Pattern.compile("(?m)^(?:(?!//).)*?\\b(for|while)\\b");
  private static final Pattern ARCH = Pattern.compile("(?m)^// arch (\\S+)");

  /** Some programs never end. */
  private static final int STEPS = 20_000;

  private final Project project;
  private final Set<String> titles = new TreeSet<>();
  private List<String> flags = List.of();
  private int comparedCalls;

  EveryFixTest(Project project) {
    this.project = project;
  }

  @Test
  void noEditBreaksItsProgram() {
    Path programs = Tools.RESOURCES.resolve("programs");
    for (Path file : Tools.filesUnder(programs, ".jinc")) {
      project.write(programs.relativize(file).toString(), Tools.read(file));
    }
    for (Path file : Tools.filesUnder(programs, ".jazz")) {
      Matcher arch = ARCH.matcher(Tools.read(file));
      use(arch.find() ? arch.group(1) : Processor.X86_64.toString());
      Buffer buffer = project.open(programs.relativize(file).toString(), Tools.read(file));
      assertDoesNotThrow(() -> tryEdits(buffer), file.toString());
      buffer.close();
    }
    project.configure("{}");
    assertThat(titles)
        .containsAtLeast("Add", "Change", "Convert", "Mask", "Run", "Spill", "Unroll", "Use");
    assertThat(comparedCalls).isAtLeast(100);
  }

  private void use(String arch) {
    List<String> wanted = List.of("-arch=" + arch);
    if (!flags.equals(wanted)) {
      flags = wanted;
      project.configure(new Gson().toJson(Map.of("compilerFlags", flags)));
    }
  }

  private void tryEdits(Buffer buffer) {
    List<CodeAction> actions = edits(buffer);
    if (actions.isEmpty()) {
      return;
    }
    Compiled before = compile(buffer.path(), Map.of());
    List<Call> expected = Expectations.callsOf(buffer.path());
    for (CodeAction action : actions) {
      titles.add(action.getTitle().replaceFirst(" .*", ""));
      Compiled after = compile(buffer.path(), action.getEdit().getChanges());
      assertWithMessage("the errors that there may be after %s\n%s", action, after.messages())
          .that(errorsBesidesTarget(before, action))
          .containsAtLeastElementsIn(errorsInSight(after, before));
      compareResults(
          before.result().source().program(), after.result().source().program(), action, expected);
    }
  }

  private Compiled compile(Path entry, Map<String, List<TextEdit>> edits) {
    Sources edited =
        path ->
            Buffer.edited(
                    Files.readString(path),
                    edits.getOrDefault(path.normalize().toUri().toString(), List.of()))
                .getBytes(UTF_8);
    Options options = Flags.parse(flags).options(Map.of()).toBuilder().sources(edited).build();
    return new Compiled(entry, flags, Pipeline.compile(entry, options, Observer.NONE));
  }

  /** Those of all messages, and the rewrites of each loop. */
  private static List<CodeAction> edits(Buffer buffer) {
    Stream<Range> loops =
        LOOP.matcher(buffer.text())
            .results()
            .map(loop -> buffer.position(loop.start(1)))
            .map(start -> new Range(start, start));
    return Stream.concat(Stream.of(buffer.whole()), loops)
        .flatMap(range -> buffer.actions(range).stream())
        .filter(action -> action.getEdit() != null)
        .distinct()
        .toList();
  }

  private static List<String> errorsBesidesTarget(Compiled before, CodeAction action) {
    List<String> codes = codes(before.diagnostics());
    Optional.ofNullable(action.getDiagnostics())
        .ifPresent(targets -> codes.remove(targets.get(0).getCode().getLeft()));
    return codes;
  }

  /**
   * In a function that the front end had dropped, an error on an unchanged line was only hidden.
   */
  private static List<String> errorsInSight(Compiled after, Compiled before) {
    Analysis old = before.result().source();
    boolean uncovers =
        after.result().source().program().functions().size() > old.program().functions().size();
    return codes(
        after.diagnostics().stream()
            .filter(
                each ->
                    !uncovers
                        || old.files().stream()
                            .noneMatch(
                                file ->
                                    file.text()
                                        .contains(each.span().file().line(each.span().line()))))
            .toList());
  }

  private void compareResults(
      Program before, Program after, CodeAction action, List<Call> expected) {
    Interpreted old = new Interpreted(before, STEPS);
    Interpreted edited = new Interpreted(after);
    for (Call call : calls(before, after, expected)) {
      Optional<Outcome> outcome = outcome(old, call);
      if (outcome.isPresent()) {
        assertWithMessage("%s after %s", call, action)
            .that(outcome(edited, call))
            .isEqualTo(outcome);
        comparedCalls++;
      }
    }
  }

  private static List<String> codes(List<Diagnostic> diagnostics) {
    return diagnostics.stream()
        .filter(Diagnostic::isError)
        .map(each -> each.code().id())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Of the functions that the edit has changed. Without expected calls, they get small numbers. */
  private static List<Call> calls(Program old, Program edited, List<Call> expected) {
    Map<String, Function> now = edited.functionsByName();
    Set<String> changed = new HashSet<>();
    List<Call> calls = new ArrayList<>();
    for (Function function : old.functions()) {
      String text = Printer.print(old, function, function.body());
      if (!text.equals(
              Printer.print(edited, now.get(function.name()), now.get(function.name()).body()))
          || changed.stream().anyMatch(callee -> text.contains(callee + "("))) {
        changed.add(function.name());
        List<Call> own =
            expected.stream().filter(call -> call.symbol().equals(function.symbol())).toList();
        if (function.isExported()) {
          calls.addAll(own.isEmpty() ? List.of(call(function, false), call(function, true)) : own);
        }
      }
    }
    return calls;
  }

  private static Call call(Function function, boolean startsWithAddress) {
    List<Argument> arguments = new ArrayList<>();
    for (Variable parameter : function.parameters()) {
      byte[] bytes = new byte[parameter.type() instanceof Type.Array array ? array.bytes() : 256];
      new Random(arguments.size()).nextBytes(bytes);
      arguments.add(
          parameter.isArray() || (startsWithAddress && arguments.isEmpty())
              ? Argument.of(bytes)
              : Argument.of(3 + arguments.size()));
    }
    return new Call(function.symbol(), arguments);
  }

  /** Nothing if the run stops, as at an address that was no buffer. */
  private static Optional<Outcome> outcome(Interpreted program, Call call) {
    try {
      return Optional.of(program.call(call.symbol(), call.arguments()));
    } catch (Refusal stop) {
      return Optional.empty();
    }
  }
}
