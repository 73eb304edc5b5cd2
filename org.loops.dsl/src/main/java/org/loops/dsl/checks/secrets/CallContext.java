package org.loops.dsl.checks.secrets;

import com.google.common.base.Preconditions;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;

/**
 * One function as some caller runs it, that is, with certain variables of its signature secret. It
 * answers questions on the places of that function's text.
 */
public final class CallContext {
  private final SecretFlows flows;
  private final SecurityContract contract;
  private final Observations seen;
  private final BitSet secrets = new BitSet();

  /** The caller sets some variables, and the rest follows from those. */
  CallContext(SecretFlows flows, String function, BitSet given) {
    this.flows = flows;
    contract = flows.contractOf(function);
    seen = contract.observations();
    List<Level> values = contract.solution().values();
    for (int variable = 0; variable < values.size(); variable++) {
      secrets.set(variable, values.get(variable).under(given) != Secrecy.PUBLIC);
    }
  }

  public Function function() {
    return contract.function();
  }

  /** Whether that parameter is a secret word, which a pointer to secrets is not. */
  public boolean passesSecretWord(int parameter) {
    return !function().parameters().get(parameter).isArray()
        && isSecret(contract.signature().parameters().get(parameter).content().normal());
  }

  /** That of the function which this statement calls. */
  public CallContext enter(Span call) {
    Observations.Binding binding = seen.calls.get(call);
    Preconditions.checkArgument(binding != null, "the source has no call at %s", call);
    return new CallContext(flows, binding.callee(), secretsOf(binding));
  }

  BitSet secretsOf(Observations.Binding call) {
    BitSet passed = new BitSet();
    for (int variable = 0; variable < call.values().size(); variable++) {
      passed.set(variable, isSecret(call.values().get(variable)));
    }
    return passed;
  }

  /**
   * Whether the load for a place of a statement may give a secret, as one that is unknown may. An
   * update in place loads from its target, which holds no more before than afterwards.
   */
  public boolean loadsSecret(Place place, Span statement) {
    return !isPublicAt(
        place,
        statement,
        each -> each.loads.getOrDefault(place.span(), each.stores.get(place.span())));
  }

  /** Whether the source counts on what a store to the place leaves there being public. */
  public boolean storesPublic(Place place, Span statement) {
    return isPublicAt(place, statement, each -> each.stores.get(place.span()));
  }

  /** The arguments and results of an inlined call move at the call, by places in the callee. */
  private boolean isPublicAt(
      Place place,
      Span statement,
      java.util.function.Function<Observations, Observations.Contents> lookUp) {
    Observations.Contents contents = lookUp.apply(seen);
    if (contents == null) {
      return seen.calls.containsKey(statement)
          && enter(statement).isPublicAt(place, place.span(), lookUp);
    }
    return contents.levelsFor(place).stream().noneMatch(this::isSecret);
  }

  /** Whether the statement shows something of a secret in the way that has this code. */
  public boolean reveals(Span statement, Code way) {
    return isSecret(
        seen.revealed.getOrDefault(new Observations.Showing(statement, way), Level.PUBLIC));
  }

  Secrecy secrecyOf(Level level) {
    return level.under(secrets);
  }

  private boolean isSecret(Level level) {
    return secrecyOf(level) == Secrecy.SECRET;
  }

  @Override
  public boolean equals(Object object) {
    return object instanceof CallContext other
        && seen == other.seen
        && secrets.equals(other.secrets);
  }

  @Override
  public int hashCode() {
    return Objects.hash(function().name(), secrets);
  }
}
