package org.loops.dsl.checks.safety.domain;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.checks.safety.domain.Initialised.Extent;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/**
 * A path from the end of an iteration to the loop's head, matched against the template of the
 * invariant. That gives the values of the loop's unknowns in the next iteration.
 *
 * <pre>
 * template:    p = out + 4k
 * this path:   p = out + 4k + 4
 * so next(k) = k + 1, and a candidate such as k &ge; 0 must hold of k + 1
 * </pre>
 */
record BackEdge(
    Guards guards,
    AbstractState entry,
    AbstractState template,
    Set<Unknown> own,
    int firstLocal,
    AbstractState end,
    Map<Unknown, LinearForm> next) {
  /** Fills in {@code next}, and tells whether each variable fits the template. */
  boolean match() {
    Map<Variable, AbstractValue> found = end.values();
    return template.values().entrySet().stream()
        .filter(each -> found.containsKey(each.getKey()))
        .allMatch(each -> matches(each.getKey(), each.getValue(), found.get(each.getKey())));
  }

  Facts facts() {
    return end.facts();
  }

  /** Its value in the next iteration. An unknown that no variable holds stays the same. */
  LinearForm next(LinearForm form) {
    return form.substitute(next);
  }

  private boolean matches(Variable variable, AbstractValue wanted, AbstractValue found) {
    if (wanted instanceof LinearForm form) {
      return matches(variable.type(), form, (LinearForm) found);
    }
    if (wanted instanceof AbstractArray array) {
      Contents contents = ((AbstractArray) found).contents();
      // Facts on words loaded before the loop hold only while the array keeps that version.
      return array.contents() == ((AbstractArray) entry.get(variable).orElseThrow()).contents()
          ? array.contents() == contents
          : matches(array.contents(), contents);
    }
    if (wanted instanceof Formula.Known known) {
      return guards.assume(facts(), (Formula) found, !known.value()).isEmpty();
    }
    return wanted.equals(found)
        || (wanted instanceof Formula.NonNegative any && isArbitrary(any.form()));
  }

  /** Whether the template says nothing of this value. */
  private boolean isArbitrary(LinearForm form) {
    return form.mentions(unknown -> unknown.serial() >= firstLocal && !own.contains(unknown));
  }

  private boolean matches(Type type, LinearForm wanted, LinearForm found) {
    if (isArbitrary(wanted)) {
      return true;
    }
    Optional<Unknown> unknown = wanted.unknowns().stream().filter(own::contains).findFirst();
    if (unknown.isEmpty()) {
      return isSame(type, wanted, found);
    }
    if (next.containsKey(unknown.get())) {
      return isSame(type, next(wanted), found);
    }
    BigInteger stride = wanted.factor(unknown.get());
    LinearForm multiple =
        Modular.natural(found, type).minus(wanted.keeping(each -> !own.contains(each)));
    next.put(unknown.get(), multiple.floorDivide(stride.abs()).times(stride.signum()));
    return multiple.isMultipleOf(stride.abs());
  }

  private boolean isSame(Type type, LinearForm wanted, LinearForm found) {
    LinearForm difference = found.minus(wanted);
    LinearForm low =
        type instanceof Type.Word word ? Modular.cut(difference, word.bits()) : difference;
    return facts().provesWithin(low, Interval.of(0, 0));
  }

  private boolean matches(Contents wanted, Contents found) {
    Type type = Type.Word.of(Byte.SIZE * wanted.width());
    boolean isAlike =
        wanted.width() == found.width() && wanted.cells().size() == found.cells().size();
    for (int index = 0; index < wanted.cells().size(); index++) {
      Optional<LinearForm> cell = wanted.cells().get(index);
      Optional<LinearForm> other = isAlike ? found.cells().get(index) : Optional.empty();
      if (cell.isPresent() && (other.isEmpty() || !matches(type, cell.get(), other.get()))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Drops from the template the variables, initialised bytes and cell ranges that this path lacks.
   * Tells whether the template has stayed the same.
   */
  boolean weaken() {
    boolean holds = true;
    for (Variable variable : List.copyOf(template.values().keySet())) {
      Optional<AbstractValue> found = end.get(variable);
      if (found.isEmpty()) {
        template.erase(variable);
        holds = false;
      } else if (template.get(variable).orElseThrow() instanceof AbstractArray array) {
        AbstractArray other = (AbstractArray) found.get();
        AbstractArray weaker =
            new AbstractArray(
                weaken(array.initialised(), other.initialised()),
                array.contents().widened(other.contents()),
                array.placement().join(other.placement()));
        template.set(variable, weaker);
        holds &= weaker.equals(array);
      }
    }
    return holds;
  }

  private Initialised weaken(Initialised wanted, Initialised found) {
    List<Extent> kept = new ArrayList<>(wanted.extents());
    kept.removeIf(each -> !found.covers(new Extent(next(each.from()), next(each.to())), facts()));
    ImmutableRangeSet.Builder<Integer> exact = ImmutableRangeSet.builder();
    for (Range<Integer> range : wanted.exact().asRanges()) {
      if (found.covers(Extent.of(range), facts())) {
        exact.add(range);
      }
    }
    return new Initialised(wanted.size(), exact.build(), kept);
  }

  /**
   * Rewrites a form over the values after an iteration as forms over the loop's unknowns. With
   * {@code next(k) = k + 1}, the test {@code n - k - 2} becomes {@code n - k - 1}.
   */
  List<LinearForm> restatements(LinearForm form) {
    List<LinearForm> all = new ArrayList<>();
    Map<Unknown, LinearForm> earlier = new HashMap<>();
    next.forEach(
        (unknown, value) -> {
          LinearForm step = value.minus(LinearForm.of(unknown));
          if (!step.mentions(each -> each.serial() >= firstLocal)) {
            earlier.put(unknown, LinearForm.of(unknown).minus(step));
            return;
          }
          for (Unknown inner : value.unknowns()) {
            if (form.has(inner) && !own.contains(inner)) {
              // The form, less a multiple of the new value, plus as much of the unknown.
              BigInteger scale = form.factor(inner).divide(value.factor(inner));
              all.add(form.minus(step.times(scale)));
            }
          }
        });
    all.add(form.substitute(earlier));
    return all;
  }
}
