package org.loops.dsl.validator.report;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.loops.dsl.ir.Function;

/** Looks for safe inputs on which an export function's text and its source differ. */
final class WitnessSearch {
  private static final int GUESSES = 400;
  private static final int GLANCE = 12;
  private static final int MOST_OVERRUNS = 3;
  private static final int LARGEST_ARRAY = 1 << 17;
  private static final int CLUED = 4;
  private static final int LONG_RUNS = 3;
  private static final long SHORT_STEPS = 20_000;
  private static final long LONG_STEPS = 3_000_000;

  /** Values of the source and instructions of the text, after which no further guess starts. */
  private static final long WORK = 500_000;

  /** The instructions that a text may take beside those for its values, as to clear its stack. */
  private static final long OVERHEAD = 20_000;

  /** The run shows the difference again within that many instructions. */
  record Witness(SafeRun safe, SafeRun.Differs difference, long limit) {}

  record Overrun(SafeRun safe, long limit) {}

  private final Function export;
  private final Reference reference;
  private final PairedTexts texts;
  private final BooleanSupplier isCancelled;
  private final List<Overrun> overruns = new ArrayList<>();
  private Guesses guesses;
  private long work;
  private int agreed;

  WitnessSearch(
      Function export, Reference reference, PairedTexts texts, BooleanSupplier isCancelled) {
    this.export = export;
    this.reference = reference;
    this.texts = texts;
    this.isCancelled = isCancelled;
  }

  /** On how many inputs the two sides have agreed. */
  int agreed() {
    return agreed;
  }

  /** A safe run whose text did not end in that many instructions, which may mean nothing. */
  Optional<Overrun> overrun() {
    return overruns.stream().findFirst();
  }

  /** A few guesses, which cost less than a proof that fails. */
  Optional<Witness> glance() {
    return guess(Optional.empty(), GLANCE, WORK / 50);
  }

  Optional<Witness> find(Optional<Clue> clue) {
    return guess(clue, GUESSES, WORK).or(this::runLong);
  }

  private Optional<Witness> guess(Optional<Clue> clue, int count, long mostWork) {
    List<BigInteger> dictionary = new ArrayList<>(texts.immediates());
    clue.ifPresent(model -> dictionary.addAll(model.words()));
    guesses = new Guesses(export, texts.code().target().pointerBits(), dictionary, this::touched);
    Optional<Witness> found = Optional.empty();
    for (int seed = 0; seed < count && work < mostWork && goesOn(found); seed++) {
      // A model's numbers are seldom small, so a few plain guesses come first.
      boolean isClued = clue.isPresent() && seed / CLUED == 2;
      Inputs inputs = isClued ? guesses.following(clue.get(), seed) : guesses.number(seed);
      found = attempt(inputs, SHORT_STEPS);
    }
    return found;
  }

  /** For a function that no guess has got to its end. */
  private Optional<Witness> runLong() {
    Optional<Witness> found = Optional.empty();
    for (int seed = 0;
        seed < LONG_RUNS && agreed == 0 && overruns.isEmpty() && goesOn(found);
        seed++) {
      found = attempt(guesses.number(seed), LONG_STEPS);
    }
    return found;
  }

  private boolean goesOn(Optional<Witness> found) {
    return found.isEmpty() && overruns.size() < MOST_OVERRUNS;
  }

  /** Whether the arguments are small enough to try. */
  static boolean suits(Function export) {
    return export.parameters().stream().allMatch(each -> Inputs.bytes(each.type()) < LARGEST_ARRAY);
  }

  private Ram touched(Inputs inputs) {
    Ram memory = new Ram(inputs.memory());
    reference.run(export, inputs, memory, SHORT_STEPS, word -> work++);
    return memory;
  }

  private Optional<Witness> attempt(Inputs inputs, long steps) {
    if (isCancelled.getAsBoolean()) {
      throw new CancellationException();
    }
    long before = work;
    Ram memory = new Ram(inputs.memory());
    Optional<SafeRun> source =
        reference
            .run(export, inputs, memory, steps, word -> work++)
            .map(results -> new SafeRun(export, inputs, results, memory, texts.code()));
    if (source.isEmpty()) {
      return Optional.empty();
    }
    SafeRun safe = source.get();
    long limit = OVERHEAD + 10 * (work - before);
    SafeRun.Ending ending = safe.run(texts.listing(), limit, false, step -> work++);
    if (ending instanceof SafeRun.Undecided
        && texts.isGiven()
        && safe.run(texts.own(), limit, false, step -> work++) instanceof SafeRun.Agrees) {
      ending = safe.run(texts.listing(), limit, true, step -> work++);
    }
    if (ending instanceof SafeRun.Overruns) {
      overruns.add(new Overrun(safe, limit));
    }
    agreed += ending instanceof SafeRun.Agrees ? 1 : 0;
    return ending instanceof SafeRun.Differs difference
        ? Optional.of(new Witness(safe, difference, limit))
        : Optional.empty();
  }
}
