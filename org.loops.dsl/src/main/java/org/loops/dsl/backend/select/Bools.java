package org.loops.dsl.backend.select;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Variable;

/**
 * Where each live bool is, at one place in a function. After {@code b = x < y} it is a condition on
 * the flags. A later {@code x += 1} may overwrite those, which is an error only if {@code b} is
 * then read. The blocks are still being built, so a loop gets one pass and a check, and no
 * fixpoint.
 */
public final class Bools {
  /** A bool that was set at {@code origin}. {@code loss} says what has overwritten its flags. */
  private record Entry(BoolLocation location, Span origin, Optional<Diagnostic.Label> loss) {
    Entry meet(Entry other) {
      if (other.loss.isPresent()) {
        return other;
      }
      return location.equals(other.location)
          ? this
          : lost(other.origin, "another path leaves it in other flags");
    }

    Entry lost(Span where, String how) {
      return loss.isPresent()
          ? this
          : new Entry(location, origin, Optional.of(new Diagnostic.Label(where, how)));
    }
  }

  private final Map<Variable, Entry> entries = new LinkedHashMap<>();

  private final Supplier<String> cure;

  Bools(Supplier<String> cure) {
    this.cure = cure;
  }

  Bools copy() {
    Bools copy = new Bools(cure);
    copy.entries.putAll(entries);
    return copy;
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  public void set(Place target, BoolLocation location) {
    if (target instanceof Place.Var whole) {
      entries.put(whole.variable(), new Entry(location, whole.span(), Optional.empty()));
    }
  }

  void forget(Variable variable) {
    entries.remove(variable);
  }

  void retain(Set<Variable> live) {
    entries.keySet().retainAll(live);
  }

  void overwrite(Set<Flag> flags, Site site) {
    if (!flags.isEmpty()) {
      entries.replaceAll(
          (variable, entry) ->
              entry.location() instanceof BoolLocation.Tested tested
                      && !Collections.disjoint(tested.condition().flagsRead(), flags)
                  ? entry.lost(site.span(), "this overwrites the flags")
                  : entry);
    }
  }

  public BoolLocation get(Place.Var use, Site site) {
    Entry entry = entries.get(use.variable());
    if (entry == null) {
      String message = "`%s` does not have a value on every path to here".formatted(use.variable());
      throw site.refusal(Code.FLAG_UNSET, use.span(), message);
    }
    if (entry.loss().isPresent()) {
      String message = lostMessage(use.variable());
      throw explained(
          site.refusal(Code.FLAG_OVERWRITTEN, use.span(), message), use.variable(), entry);
    }
    return entry.location();
  }

  /** Keeps what also holds on another path to the same place. */
  void meet(Bools other) {
    entries.keySet().retainAll(other.entries.keySet());
    entries.replaceAll((variable, mine) -> mine.meet(other.entries.get(variable)));
  }

  /** Refuses a back edge that has lost a bool which the loop's head relies on. */
  void requireKeptBy(Bools backEdge, Site loop) {
    Bools both = copy();
    both.meet(backEdge);
    both.entries.forEach(
        (variable, entry) -> {
          if (entry.loss().isPresent() && entries.get(variable).loss().isEmpty()) {
            String message = lostMessage(variable) + ", in the next iteration";
            throw explained(loop.refusal(Code.FLAG_OVERWRITTEN, message), variable, entry);
          }
        });
  }

  private static String lostMessage(Variable variable) {
    return "`%s` is no longer in the flags when it is needed".formatted(variable);
  }

  private Refusal explained(Refusal refusal, Variable variable, Entry entry) {
    Diagnostic.Label loss = entry.loss().orElseThrow();
    String origin = "`%s` is set here".formatted(variable);
    return refusal.label(entry.origin(), origin).label(loss.span(), loss.text()).cure(cure.get());
  }
}
