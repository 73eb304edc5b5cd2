package org.loops.dsl.checks.secrets;

import com.google.common.base.Suppliers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.loops.dsl.arch.Target;
import org.loops.dsl.checks.secrets.hazards.HazardAnalysis;
import org.loops.dsl.checks.secrets.hazards.HazardAnalysis.Variant;
import org.loops.dsl.checks.secrets.hazards.Hazards;
import org.loops.dsl.checks.secrets.hazards.Hazards.Boundary;
import org.loops.dsl.checks.secrets.signatures.SecuritySignature;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Statement;

/**
 * The contracts of the functions so far. Levels cannot say what a callee does with a stray slice or
 * an unwritten array, so under speculation it is analysed again for each such kind of call.
 */
final class Contracts {
  /** What an analysis is for. */
  enum Purpose {
    VERDICT,
    /** The editor needs the level at each place. */
    READINGS,
    /** The machine check needs those levels too, as they are without any annotation. */
    MACHINE_CODE
  }

  final Policy policy;
  final Purpose purpose;
  final Target target;

  /** For calls that pass no hazard, callees first. */
  final Map<String, SecurityContract> plain = new LinkedHashMap<>();

  private final Map<Variant, SecurityContract> variants = new HashMap<>();
  private final Supplier<HazardAnalysis> hazards;
  private boolean hasReset;

  Contracts(Program program, Policy policy, Purpose purpose, Target target) {
    hazards = Suppliers.memoize(() -> new HazardAnalysis(program));
    this.policy = policy;
    this.purpose = purpose;
    this.target = target;
  }

  /** Its callees must have been added. */
  SecurityContract add(Function function, SecuritySignature signature) {
    Statement.walk(function.body(), statement -> hasReset |= statement instanceof Statement.Reset);
    SecurityContract contract = analyse(function, signature, Boundary.plain(function));
    plain.put(function.name(), contract);
    return contract;
  }

  SecurityContract of(String function, Boundary entry) {
    SecurityContract known = variants.get(new Variant(function, entry));
    SecurityContract usual = plain.get(function);
    return known != null ? known : analyse(usual.function(), usual.signature(), entry);
  }

  private SecurityContract analyse(Function function, SecuritySignature signature, Boundary entry) {
    Variant variant = new Variant(function.name(), entry);
    Hazards found = policy.speculative() ? hazards.get().of(variant).hazards() : Hazards.none();
    // The caller of an export function can read what an `ArrayInit` has left in a result.
    // Expansion drops an `ArrayInit` of a pointer, which then keeps its level.
    boolean mayBeUnfilled = hasReset && function.isExported() && !policy.expanded();
    SecurityContract contract =
        new LevelFlow(function, signature, new FunctionScope(function, signature, found, this))
            .contract(
                result ->
                    mayBeUnfilled
                        && hazards.get().of(variant).exit().values().get(result).hasUnwritten());
    variants.put(variant, contract);
    return contract;
  }
}
