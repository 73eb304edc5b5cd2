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
  private static final int CLUED = 4;
  private static final int LONG_RUNS = 3;
  private static final long SHORT_STEPS = 20_000;
  private static final long LONG_STEPS = 3_000_000;

  /** Values of the source and instructions of the text, after which no further guess starts. */
  private static final long WORK = 1_500_000;

  /** The instructions that a text may take beside those for its values, as to clear its stack. */
  private static final long OVERHEAD = 50_000;

  /** The run shows the difference again within that many instructions. */
  record Witness(SafeRun safe, SafeRun.Differs difference, long limit) {}

  private final Function export;
  private final Reference reference;
  private final PairedTexts texts;
  private final BooleanSupplier isCancelled;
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

  Optional<Witness> find(Optional<Clue> clue) {
    if (export.parameters().stream().anyMatch(each -> Inputs.bytes(each.type()) > WORK / 10)) {
      return Optional.empty();
    }
    List<BigInteger> dictionary = new ArrayList<>(texts.immediates());
    clue.ifPresent(model -> dictionary.addAll(model.words()));
    Guesses guesses = new Guesses(export, dictionary, this::touched);
    Optional<Witness> found = Optional.empty();
    for (int seed = 0; seed < GUESSES && work < WORK && found.isEmpty(); seed++) {
      // A model's numbers are seldom small, so a few plain guesses come first.
      boolean isClued = clue.isPresent() && seed / CLUED == 2;
      found =
          attempt(
              isClued ? guesses.following(clue.get(), seed) : guesses.number(seed), SHORT_STEPS);
    }
    for (int seed = 0; seed < LONG_RUNS && agreed == 0 && found.isEmpty(); seed++) {
      found = attempt(guesses.number(seed), LONG_STEPS);
    }
    return found;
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
    agreed += ending instanceof SafeRun.Agrees ? 1 : 0;
    return ending instanceof SafeRun.Differs difference
        ? Optional.of(new Witness(safe, difference, limit))
        : Optional.empty();
  }
}
