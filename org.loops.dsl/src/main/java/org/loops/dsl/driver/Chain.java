package org.loops.dsl.driver;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.loops.dsl.Pass;
import org.loops.dsl.Step;

/**
 * Steps of which each takes what the one before it gives, so that a wrong order does not compile.
 *
 * @param <S> what the first step takes
 * @param <T> what the last step gives
 */
final class Chain<S, T> {
  /** What a step gives: how to print it, and how to check it for faults of loopc's own. */
  record Form<T>(Function<T, String> printer, Consumer<T> verifier) {
    T verified(T result) {
      verifier.accept(result);
      return result;
    }

    /** For something that holds such a form. */
    <W> Form<W> of(Function<W, T> part) {
      return new Form<>(printer.compose(part), whole -> verifier.accept(part.apply(whole)));
    }
  }

  private final List<Step> steps;

  /** Gives nothing if the run stops before the last step. */
  private final BiFunction<S, Run, Optional<T>> result;

  private Chain(List<Step> steps, BiFunction<S, Run, Optional<T>> result) {
    this.steps = steps;
    this.result = result;
  }

  static <S> Chain<S, S> start() {
    return new Chain<>(List.of(), (first, run) -> Optional.of(first));
  }

  /** No variable holds a form in between, so each is freed as soon as the next is made. */
  <U> Chain<S, U> then(Pass pass, String name, BiFunction<T, Run, U> work, Form<U> form) {
    Step step = new Step(name, pass);
    return then(
        step, (input, run) -> run.step(step, step.endsPass(), () -> work.apply(input, run), form));
  }

  <U> Chain<S, U> then(Chain<T, U> rest) {
    return new Chain<>(
        ImmutableList.<Step>builder().addAll(steps).addAll(rest.steps).build(),
        (first, run) -> run(first, run).flatMap(input -> rest.run(input, run)));
  }

  /** A step that gives a text to dump, and hands on what it was given. */
  Chain<S, T> aside(Pass pass, String name, Function<Run, String> work) {
    Step step = new Step(name, pass);
    Form<String> text = new Form<>(Function.identity(), any -> {});
    return then(
        step,
        (input, run) -> {
          run.step(step, step.endsPass(), () -> work.apply(run), text);
          return input;
        });
  }

  private <U> Chain<S, U> then(Step step, BiFunction<T, Run, U> work) {
    BiFunction<T, Run, Optional<U>> unlessStopped =
        (input, run) ->
            run.reaches(step.pass()) ? Optional.of(work.apply(input, run)) : Optional.empty();
    return then(new Chain<>(List.of(step), unlessStopped));
  }

  List<Step> steps() {
    return steps;
  }

  Optional<T> run(S first, Run run) {
    return result.apply(first, run);
  }
}
