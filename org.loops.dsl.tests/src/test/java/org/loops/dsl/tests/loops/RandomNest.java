package org.loops.dsl.tests.loops;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.loops.dsl.tests.harness.Dice;

/**
 * Nested loops and branches of every kind, with {@code break} and {@code continue}, together with
 * what they compute. The function takes {@code hash} and a small {@code n}, and returns the hash.
 */
final class RandomNest {
  private static final int DEEPEST = 4;
  private static final long FACTOR = 1_000_003;

  private enum Flow {
    ON,
    BREAK,
    CONTINUE
  }

  private static final class State {
    long hash;
    long n;
    final Map<String, Long> counters = new HashMap<>();
  }

  private record Code(String text, Function<State, Flow> meaning) {}

  private record Condition(String text, Predicate<State> holds) {}

  private final Dice dice;

  /** What stands before each statement that may branch. */
  private final String annotation;

  private final Code body;

  /** With {@code hardened}, every branch updates an msf, which protects the result. */
  RandomNest(Dice dice, boolean hardened) {
    this.dice = dice;
    this.annotation = hardened ? "#[update_msf=ms] " : "";
    this.body = loop(0);
  }

  String source() {
    boolean hardened = !annotation.isEmpty();
    return """
        %sexport fn NAME(reg u64 start count) -> reg u64 {
          %sreg u64 hash = start, n = count;
          reg u64 i0 i1 i2 i3 t;
          inline int k0 k1 k2 k3;
          %s
          %sreturn hash;
        }
        """
        .formatted(
            hardened ? "#[sct=\"transient × transient → public\"] " : "",
            hardened ? "reg u64 ms = #init_msf(); " : "",
            body.text(),
            hardened ? "hash = #protect(hash, ms); " : "");
  }

  long result(long hash, long n) {
    State state = new State();
    state.hash = hash;
    state.n = n;
    Flow unused = body.meaning().apply(state);
    return state.hash;
  }

  private Code block(int depth, String counter) {
    List<Code> parts = new ArrayList<>(List.of(fold(counter)));
    for (int count = dice.between(depth < DEEPEST ? 1 : 0, 2); count > 0; count--) {
      parts.add(
          switch (depth < DEEPEST ? dice.below(6) : 5) {
            case 0, 1 -> loop(depth);
            case 2, 3 -> branch(depth, counter);
            default -> conditional(condition(counter), exit(), Optional.empty());
          });
      if (dice.toss()) {
        parts.add(fold(counter));
      }
    }
    if (dice.oneIn(8)) {
      parts.add(exit());
    }
    return sequence(parts);
  }

  private static Code sequence(List<Code> parts) {
    return new Code(
        parts.stream().map(Code::text).collect(Collectors.joining("\n")),
        state -> {
          for (Code part : parts) {
            Flow flow = part.meaning().apply(state);
            if (flow != Flow.ON) {
              return flow;
            }
          }
          return Flow.ON;
        });
  }

  private Code exit() {
    Flow flow = dice.oneOf(Flow.BREAK, Flow.CONTINUE);
    return new Code(flow.name().toLowerCase(Locale.ROOT) + ";", state -> flow);
  }

  private static Code fold(String counter) {
    return new Code(
        "hash *= %d; hash += %s;".formatted(FACTOR, counter),
        state -> {
          state.hash = state.hash * FACTOR + state.counters.get(counter);
          return Flow.ON;
        });
  }

  private Code branch(int depth, String counter) {
    return conditional(
        condition(counter),
        block(depth + 1, counter),
        dice.toss() ? Optional.of(block(depth + 1, counter)) : Optional.empty());
  }

  private Code conditional(Condition condition, Code then, Optional<Code> otherwise) {
    return new Code(
        "%sif (%s) { %s }%s"
            .formatted(
                annotation,
                condition.text(),
                then.text(),
                otherwise.map(side -> " else { " + side.text() + " }").orElse("")),
        state ->
            condition.holds().test(state)
                ? then.meaning().apply(state)
                : otherwise.map(side -> side.meaning().apply(state)).orElse(Flow.ON));
  }

  private Condition condition(String counter) {
    return switch (dice.below(7)) {
      case 0, 1 -> new Condition(counter + " == 1", state -> state.counters.get(counter) == 1);
      case 2 ->
          new Condition(
              "for any t in (0..<n): (t > %s)".formatted(counter),
              state -> state.n > state.counters.get(counter) + 1);
      case 4 ->
          new Condition(
              "for all t in (1..2): (t != %s)".formatted(counter),
              state -> state.counters.get(counter) < 1 || state.counters.get(counter) > 2);
      case 3 ->
          new Condition(
              "#bits_lsb(1:1, ...) = hash && n > 1", state -> (state.hash & 1) == 1 && state.n > 1);
      default -> new Condition("hash <s 0", state -> state.hash < 0);
    };
  }

  private Code loop(int depth) {
    String word = "i" + depth;
    String spill = dice.oneIn(3) ? " [spill]" : "";
    Function<State, LongStream> below = state -> LongStream.range(0, state.n);
    return switch (dice.below(9)) {
      case 0 -> counted("for %s = 0 to n%s".formatted(word, spill), depth, 1, state -> state.n);
      case 1 -> counted("for %s = 0 to n, 2%s".formatted(word, spill), depth, 2, state -> state.n);
      case 2 -> counted("#[inline] for %s = 0 to 3".formatted(word), depth, 1, state -> 3);
      case 3 ->
          each(
              "for k%d = 0 to 3".formatted(depth),
              "k" + depth,
              depth,
              state -> LongStream.range(0, 3));
      case 4 -> each("for %s in (0..<n)%s".formatted(word, spill), word, depth, below);
      case 5 ->
          each(
              "for %s in reversed (0..n)%s".formatted(word, spill),
              word,
              depth,
              state -> LongStream.rangeClosed(0, state.n).map(at -> state.n - at));
      case 6 ->
          each("for %s in (1, n)".formatted(word), word, depth, state -> LongStream.of(1, state.n));
      default -> whileLoop(depth);
    };
  }

  /** The counter is read afterwards. */
  private Code counted(String head, int depth, int step, ToLongFunction<State> bound) {
    String counter = "i" + depth;
    Code body = block(depth + 1, counter);
    Code loop =
        new Code(
            "%s%s { %s }".formatted(annotation, head, body.text()),
            state -> {
              state.counters.put(counter, 0L);
              while (state.counters.get(counter) < bound.applyAsLong(state)
                  && body.meaning().apply(state) != Flow.BREAK) {
                state.counters.merge(counter, (long) step, Long::sum);
              }
              return Flow.ON;
            });
    return sequence(List.of(loop, fold(counter)));
  }

  private Code each(String head, String element, int depth, Function<State, LongStream> domain) {
    Code body = block(depth + 1, element);
    return new Code(
        "%s%s { %s }".formatted(annotation, head, body.text()),
        state -> {
          for (long value : domain.apply(state).toArray()) {
            state.counters.put(element, value);
            if (body.meaning().apply(state) == Flow.BREAK) {
              break;
            }
          }
          return Flow.ON;
        });
  }

  /** The block before the condition ends the loop by itself, since it may run again and again. */
  private Code whileLoop(int depth) {
    String counter = "i" + depth;
    Code before = dice.toss() ? block(depth + 1, counter) : fold(counter);
    Code body = block(depth + 1, counter);
    return new Code(
        "%1$s = 0; %2$swhile { %1$s += 1; %2$sif (%1$s > 4) { break; } %3$s } (%1$s <= n) { %4$s }"
            .formatted(counter, annotation, before.text(), body.text()),
        state -> {
          for (long count = 1; count <= 4; count++) {
            state.counters.put(counter, count);
            Flow flow = before.meaning().apply(state);
            if (flow == Flow.ON) {
              flow = count <= state.n ? body.meaning().apply(state) : Flow.BREAK;
            }
            if (flow == Flow.BREAK) {
              break;
            }
          }
          return Flow.ON;
        });
  }
}
