package org.loops.dsl.validator.report;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Site;
import org.loops.dsl.term.Term;
import org.loops.dsl.term.TwosComplement;

/**
 * Finds where a difference starts. A value is foreign if the source has none like it or, where a
 * run of loopc's own text is right, if that has another one in the same place. Each place remembers
 * the first foreign value that its own was made from, without a familiar one in between.
 */
final class Blame implements Reference.Listener {
  /** A step of the wrong run, with its time, and the number of earlier steps at its line. */
  record Cause(Emulator.Step step, long time, int round, boolean isForeign) {}

  private static final List<Integer> NARROW = List.of(32, 16);

  private final Set<Object> familiar = new HashSet<>();
  private final ListMultimap<Span, BigInteger> assignments = ArrayListMultimap.create();
  private final ListMultimap<Integer, List<Term>> rightWords = ArrayListMultimap.create();
  private final List<Boolean> rightJumps = new ArrayList<>();
  private final Map<Object, Cause> causes = new HashMap<>();
  private final Multiset<Integer> rounds = HashMultiset.create();
  private final PairedTexts texts;
  private final AddressSpace space;
  private final boolean hasRightRun;
  private Optional<Cause> firstForeign = Optional.empty();
  private Optional<Cause> wrongTurn = Optional.empty();
  private int jumps;
  private final Cause culprit;

  Blame(WitnessSearch.Witness witness, Reference reference, PairedTexts texts) {
    this.texts = texts;
    SafeRun safe = witness.safe();
    this.space = safe.space();
    Inputs inputs = safe.inputs();
    familiar.addAll(inputs.arguments());
    reference.run(safe.function(), inputs, new Ram(inputs.memory()), Long.MAX_VALUE, this);
    hasRightRun =
        texts.isGiven()
            && safe.run(texts.own(), witness.limit(), false, step -> {}) instanceof SafeRun.Agrees;
    if (hasRightRun) {
      safe.run(texts.own(), witness.limit(), false, this::learn);
    }
    safe.run(texts.listing(), witness.limit(), true, this::follow);
    culprit = culprit(witness.difference());
  }

  Cause culprit() {
    return culprit;
  }

  /** What a statement of the source gave, if it ran just once. */
  Optional<BigInteger> onlyAssignment(Site statement) {
    List<BigInteger> all = assignments.get(statement.span());
    return all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty();
  }

  /** What loopc's own text gave in the place of a line, in that round. */
  Optional<List<Term>> rightWords(int line, int round) {
    return texts
        .partner(line)
        .map(rightWords::get)
        .filter(all -> round < all.size() && !all.get(round).isEmpty())
        .map(all -> all.get(round));
  }

  @Override
  public void computed(BigInteger word) {
    familiar.add(
        word.signum() < 0
            ? TwosComplement.unsigned(word, texts.code().target().bits(Bank.GENERAL))
            : word);
  }

  @Override
  public void assigned(Site statement, BigInteger word) {
    computed(word);
    if (assignments.get(statement.span()).size() < 2) {
      assignments.put(statement.span(), word);
    }
  }

  private void learn(Emulator.Step step) {
    step.words().forEach(word -> familiar.add(word.value()));
    familiar.add(signature(step));
    rightWords.put(step.line(), step.words());
    step.jumps().ifPresent(rightJumps::add);
  }

  /** A comparison is known by its operands, and a store by its address and its word. */
  private static Object signature(Emulator.Step step) {
    return isStore(step) ? List.of(step.written().get(0), step.words()) : step.inputs();
  }

  private static boolean isStore(Emulator.Step step) {
    return !step.written().isEmpty() && step.written().get(0) instanceof Long;
  }

  private void follow(Emulator.Step step) {
    int round = rounds.add(step.line(), 1);
    Cause own = new Cause(step, rounds.size(), round, isForeign(step, round));
    Optional<Cause> inherited = earliest(step.read().stream().map(causes::get));
    Cause cause = own.isForeign() || step.words().isEmpty() ? inherited.orElse(own) : own;
    step.written().forEach(place -> causes.put(place, cause));
    if (own.isForeign() && firstForeign.isEmpty()) {
      firstForeign = Optional.of(own);
    }
    if (step.jumps().isPresent() && wrongTurn.isEmpty() && jumps < rightJumps.size()) {
      boolean isWrong = !rightJumps.get(jumps++).equals(step.jumps().get());
      Cause turn = inherited.orElse(new Cause(step, own.time(), own.round(), true));
      wrongTurn = Optional.of(turn).filter(any -> isWrong);
    }
  }

  private boolean isForeign(Emulator.Step step, int round) {
    if (hasRightRun && (isStore(step) || step.words().isEmpty())) {
      return !familiar.contains(signature(step));
    }
    return rightWords(step.line(), round)
        .map(right -> !right.equals(step.words()))
        .orElseGet(() -> !step.words().stream().allMatch(this::isFamiliar));
  }

  /** The source has no addresses of arrays, and none of the junk above a narrow word. */
  private boolean isFamiliar(Term word) {
    BigInteger value = word.value();
    return familiar.contains(value)
        || (!hasRightRun
            && (space.isReserved(value.longValue())
                || NARROW.stream()
                    .anyMatch(bits -> familiar.contains(TwosComplement.unsigned(value, bits)))));
  }

  private Cause culprit(SafeRun.Differs difference) {
    Emulator.Step last = difference.last();
    List<Object> places = difference.place().map(List::of).orElse(last.read());
    Cause stop = new Cause(last, rounds.size(), rounds.count(last.line()), false);
    Optional<Cause> found =
        earliest(Stream.concat(places.stream().map(causes::get), wrongTurn.stream()));
    if (difference.place().isEmpty()) {
      return found.orElse(stop);
    }
    return found
        .or(() -> firstForeign.filter(any -> hasRightRun))
        .orElseGet(() -> causes.getOrDefault(places.get(0), stop));
  }

  private static Optional<Cause> earliest(Stream<Cause> all) {
    return all.filter(each -> each != null && each.isForeign())
        .min(Comparator.comparingLong(Cause::time));
  }
}
