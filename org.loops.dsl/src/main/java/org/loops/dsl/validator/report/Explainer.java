package org.loops.dsl.validator.report;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.Validator;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ProofBudget;

/**
 * Says why an export function is not validated. It differs only if a run shows that. A message on a
 * given file stands at an instruction, and one on loopc's own text at a statement.
 */
public final class Explainer {
  private static final int BYTES_SHOWN = 64;
  private static final int RANGES_SHOWN = 4;

  private final Validator validator;
  private final PairedTexts texts;
  private final Reference reference;
  private final BooleanSupplier isCancelled;

  public Explainer(
      Validator validator, PairedTexts texts, Reference reference, BooleanSupplier isCancelled) {
    this.validator = validator;
    this.texts = texts;
    this.reference = reference;
    this.isCancelled = isCancelled;
  }

  /** The difference of a given file, if the first few inputs show one. It saves the proofs. */
  public Optional<Diagnostic> glance(Function export) {
    try {
      return texts.isEdited() && WitnessSearch.suits(export)
          ? search(export).glance().map(this::differs)
          : Optional.empty();
    } catch (CancellationException overtaken) {
      throw overtaken;
    } catch (RuntimeException bug) {
      // The proofs decide, and if one fails, the full search names this bug.
      return Optional.empty();
    }
  }

  public Diagnostic explain(Function export, Validator.Failure failure) {
    WitnessSearch search = search(export);
    try {
      Optional<Diagnostic> difference =
          WitnessSearch.suits(export)
              ? search.find(Clue.of(failure.cause())).map(this::differs)
              : Optional.empty();
      String bug =
          "this is a bug in loopc; the proof failed for %s of `%s`"
              .formatted(failure.leg().subject(), failure.function().name());
      return difference
          .map(found -> texts.isGiven() ? found : found.cure(bug))
          .orElseGet(() -> unproved(failure, search));
    } catch (CancellationException overtaken) {
      throw overtaken;
    } catch (RuntimeException bug) {
      return unproved(failure, search)
          .cure("the search for inputs ended in " + bug + ", which is a bug in loopc");
    }
  }

  private WitnessSearch search(Function export) {
    return new WitnessSearch(export, reference, texts, isCancelled);
  }

  private Diagnostic differs(WitnessSearch.Witness witness) {
    Function export = witness.safe().function();
    Blame blame = new Blame(witness, reference, texts);
    int line = blame.culprit().step().line();
    Optional<Site> statement = texts.statement(texts.span(line));
    String source =
        statement
            .flatMap(blame::onlyAssignment)
            .map(it -> "the source gives %s here".formatted(SafeRun.hex(it)))
            .orElse("");
    String message =
        "`%s` differs from its source: the compiled code %s"
            .formatted(export.name(), witness.difference().what());
    Diagnostic diagnostic =
        at(
            Code.CODE_DIFFERS,
            message,
            statement.orElse(export.site()),
            Optional.of(texts.span(line)),
            source,
            deed(blame));
    Optional<String> edit =
        texts
            .original(line)
            .map("loopc has `%s` in this place"::formatted)
            .or(() -> texts.missingBefore(line).map("loopc also has `%s` before this"::formatted));
    return edit.map(diagnostic::cure)
        .orElse(diagnostic)
        .cure("these inputs show it" + inputs(witness.safe()));
  }

  private static String deed(Blame blame) {
    Emulator.Step step = blame.culprit().step();
    String when =
        blame.culprit().round() == 0 ? "" : "in round %d, ".formatted(blame.culprit().round() + 1);
    if (step.jumps().isPresent()) {
      return when
          + (step.jumps().get() ? "this jumps, and should not" : "this should jump, and does not");
    }
    if (step.words().isEmpty()) {
      return blame.culprit().isForeign()
          ? when + "this compares " + hex(step.inputs())
          : "it shows here";
    }
    String right =
        blame
            .rightWords(step.line(), blame.culprit().round())
            .filter(words -> !words.equals(step.words()))
            .map(words -> ", where loopc's own code has " + hex(words))
            .orElse("");
    return when + "this gives " + hex(step.words()) + right;
  }

  private static String hex(List<Term> words) {
    return words.stream()
        .map(word -> SafeRun.hex(word.value()))
        .collect(Collectors.joining(" and "));
  }

  private static String inputs(SafeRun safe) {
    Inputs inputs = safe.inputs();
    List<String> lines = new ArrayList<>();
    for (Variable parameter : safe.function().parameters()) {
      BigInteger value = inputs.arguments().get(lines.size());
      byte[] bytes = Inputs.bytes(value, Inputs.bytes(parameter.type()));
      lines.add(
          parameter.name()
              + " = "
              + (parameter.isArray() ? shown(bytes.length, at -> bytes[at]) : SafeRun.hex(value)));
    }
    RangeSet<Long> read = TreeRangeSet.create();
    safe.memory().read().stream()
        .filter(address -> address < Long.MAX_VALUE)
        .forEach(address -> read.add(Range.closedOpen(address, address + 1)));
    for (Range<Long> range : Iterables.limit(read.asRanges(), RANGES_SHOWN)) {
      long start = range.lowerEndpoint();
      int length = (int) (range.upperEndpoint() - start);
      lines.add(
          "[0x%x] = %s"
              .formatted(start, shown(length, at -> inputs.memory().applyAsInt(start + at))));
    }
    if (read.asRanges().size() > RANGES_SHOWN) {
      lines.add("and %d more ranges of memory".formatted(read.asRanges().size() - RANGES_SHOWN));
    }
    return lines.isEmpty() ? ": there are no arguments" : ":\n" + String.join("\n", lines);
  }

  private static String shown(int length, IntUnaryOperator bytes) {
    return IntStream.range(0, Math.min(length, BYTES_SHOWN))
        .mapToObj(at -> "%02x".formatted(bytes.applyAsInt(at) & 0xff))
        .collect(
            Collectors.joining(
                "", "hex:", length > BYTES_SHOWN ? "... (" + length + " bytes)" : ""));
  }

  private Diagnostic unproved(Validator.Failure failure, WitnessSearch search) {
    Function function = failure.function();
    String subject = failure.leg().subject();
    Throwable cause = failure.cause();
    if (cause instanceof ProofBudget.Exhausted) {
      String message = "the proof of `%s` ran out of its budget of %d steps for %s";
      return function
          .site()
          .diagnostic(
              Code.OUT_OF_BUDGET,
              message.formatted(function.name(), validator.budget(function.name()), subject))
          .cure("raise it with `--budget=STEPS`");
    }
    String start = "`%s` could not be proved: ".formatted(function.name());
    if (!(cause instanceof Unproved unproved)) {
      return function
          .site()
          .diagnostic(Code.NOT_PROVED, start + "the proof for " + subject + " ended in " + cause)
          .cure(
              cause instanceof OutOfMemoryError
                  ? "allow more memory with LOOPC_JAVA_OPTS=-Xmx4g"
                  : "this is a bug in the validator, and says nothing of the compiled code");
    }
    Optional<Span> instruction = unproved.origin().instruction();
    Site statement =
        instruction
            .flatMap(texts::statement)
            .or(unproved.origin()::statement)
            .orElse(function.site());
    return at(
            Code.NOT_PROVED,
            start + "here the compiled code " + unproved.getMessage(),
            statement,
            instruction,
            "",
            "")
        .cure("the proof failed for %s, and %s".formatted(subject, tried(search)));
  }

  private static String tried(WitnessSearch search) {
    String overrun = "the code had not ended after %d instructions of a call whose source ends%s";
    return search
        .overrun()
        .map(run -> overrun.formatted(run.limit(), inputs(run.safe())))
        .orElse(
            search.agreed() == 0
                ? "no input was found to try it on"
                : "the code was right on the %d inputs that were tried".formatted(search.agreed()));
  }

  /** Points at a statement and at its instruction, each with a note that may be empty. */
  private Diagnostic at(
      Code code,
      String message,
      Site statement,
      Optional<Span> instruction,
      String ofStatement,
      String ofInstruction) {
    boolean inText = texts.isGiven() && instruction.isPresent();
    Diagnostic diagnostic =
        Diagnostic.of(code, inText ? instruction.get() : statement.span(), message);
    if (instruction.isPresent() && !(inText && ofInstruction.isEmpty())) {
      diagnostic =
          diagnostic.label(
              instruction.get(), ofInstruction.isEmpty() ? "in this instruction" : ofInstruction);
    }
    if (inText || !ofStatement.isEmpty()) {
      diagnostic =
          diagnostic.label(
              statement.span(), ofStatement.isEmpty() ? "it comes from here" : ofStatement);
    }
    return statement.withCalls(diagnostic);
  }
}
