package org.loops.dsl.validator.assembly;

import com.google.common.base.Suppliers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.CodeHints;
import org.loops.dsl.machine.Frame;
import org.loops.dsl.machine.LaidOutProgram;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.ByteArrays;
import org.loops.dsl.validator.logic.Logic;
import org.loops.dsl.validator.logic.Meanings;
import org.loops.dsl.validator.logic.ProofBudget;
import org.loops.dsl.validator.product.Lockstep;
import org.loops.dsl.validator.tree.Excerpts;
import org.loops.dsl.validator.tree.Residence;
import org.loops.dsl.validator.tree.TreeProgram;

/**
 * Proves the functions of one text. A local function is proved once, and its callers rely on the
 * contract that its proof leaves. Trusted.
 */
public final class AssemblyLeg {
  private final LaidOutProgram source;
  private final CompiledCode code;
  private final Meanings meanings;
  private final Map<String, Function> functions;
  private final Supplier<AssemblyListing> listing;
  private final Excerpts excerpts;
  private final Supplier<Optional<String>> stranger = Suppliers.memoize(this::stranger);
  private final Templates templates = new Templates();
  private final Map<String, Contract> proved = new HashMap<>();
  private final Map<String, Unproved> failed = new HashMap<>();

  public AssemblyLeg(LaidOutProgram source, CompiledCode code, Meanings meanings) {
    this.source = source;
    this.code = code;
    this.meanings = meanings;
    this.functions = source.program().functionsByName();
    this.excerpts = new Excerpts(source.program());
    this.listing = Suppliers.memoize(() -> code.reader().read(code.text()));
  }

  /**
   * Returns if the function is proved, after those of its callees that were not yet. A local
   * function without code has nothing to prove, and gets no contract, so no call can rely on it. A
   * text that cannot be read gives a {@code Refusal}.
   */
  public void prove(String name, ProofBudget budget) {
    Function function = Objects.requireNonNull(functions.get(name), name);
    if (failed.containsKey(name)) {
      throw failed.get(name);
    }
    if (proved.containsKey(name)) {
      return;
    }
    try {
      function.callees().forEach(callee -> prove(callee, budget));
      CodeHints.OfFunction hints = code.hints().functions().get(name);
      if (hints != null) {
        proved.put(name, prove(function, hints, budget));
      } else if (function.isExported()) {
        throw new Unproved(Origin.of(function.site()), "has no code for this function");
      }
    } catch (Unproved failure) {
      failed.put(name, failure);
      throw failure;
    }
  }

  private Contract prove(Function function, CodeHints.OfFunction hints, ProofBudget budget) {
    AssemblyListing text = listing.get();
    Contract contract =
        function.isExported()
            ? Contract.ofExport(function, entryOfExport(function), code.convention())
            : Contract.ofLocal(function, entry(function, text.labels().get(hints.label())), hints);
    Blocks blocks = new Blocks(text, contract.entry, code.target());
    requireFeatures(blocks);
    Map<Integer, Contract> callees = new HashMap<>();
    for (String name : function.callees()) {
      Optional.ofNullable(proved.get(name)).ifPresent(callee -> callees.put(callee.entry, callee));
    }
    Lockstep proof =
        new Lockstep(
            new Logic(meanings, budget, code.target().pointerBits()),
            Lockstep.Kind.MACHINE,
            code.target().allowsMisalignment());
    Origin origin =
        new Origin(
            Optional.of(function.site()), Optional.of(text.code().get(contract.entry).span()));
    Frame frame = source.frames().get(function.name());
    Machine machine = new Machine(proof.target(), code.target(), templates, origin);
    Stack stack = new Stack(machine, frame, hints.stack(), contract.alignment);
    ReadOnlyData constants =
        new ReadOnlyData(machine, text, source.data(), code.hints().dataLabels());
    Linkage calls = new Linkage(machine, stack, code, blocks, contract, callees);
    Residence residence = new Addresses(frame, stack.base(), constants, machine.words);
    SourceLoops loops = new SourceLoops(function, hints.rotated());
    Program shaped =
        excerpts
            .of(function.name())
            .mapFunctions(each -> each.name().equals(function.name()) ? loops.function() : each);
    TreeProgram tree =
        new TreeProgram(proof.source(), shaped, function.name(), inputs -> residence, 1, false);
    proof.prove(
        (path, inputs) -> {
          calls.defineBools(inputs);
          return tree.enter(path, inputs);
        },
        new AssemblyProgram(machine, stack, constants, calls, blocks, loops, hints));
    return contract;
  }

  private void requireFeatures(Blocks blocks) {
    FeatureSet features = code.promises().features();
    for (AssemblyListing.Line line : blocks.lines().toList()) {
      if (!features.allows(line.row())) {
        throw new Unproved(
            Machine.origin(line),
            "has an instruction that `-march=%s` lacks".formatted(features.name()));
      }
    }
  }

  /** The source's variables lie in the text's frame and among its constants. */
  private record Addresses(Frame frame, Term base, ReadOnlyData constants, MemoryChain words)
      implements Residence {
    @Override
    public Optional<Term> address(Variable variable) {
      Integer offset = frame.offsets().get(variable);
      return offset != null ? Optional.of(base.add(offset)) : constants.address(variable);
    }

    @Override
    public Term load(ByteArrays arrays, Term memory, Term address, int bytes) {
      return words.load(memory, address, bytes);
    }

    @Override
    public Term store(ByteArrays arrays, Term memory, Term address, Term word) {
      return words.store(memory, address, word);
    }
  }

  /** Any other global symbol could take the place of some function of the user's program. */
  private int entryOfExport(Function function) {
    Map<String, Integer> exports = listing.get().exports();
    int entry = entry(function, exports.get(code.symbolOf(function)));
    if (stranger.get().isPresent()) {
      String symbol = stranger.get().get();
      throw new Unproved(
          Machine.origin(listing.get().code().get(exports.get(symbol))),
          "exports `%s`, which the source does not".formatted(symbol));
    }
    return entry;
  }

  private Optional<String> stranger() {
    Set<String> symbols = new LinkedHashSet<>(listing.get().exports().keySet());
    functions.values().stream()
        .filter(Function::isExported)
        .map(code::symbolOf)
        .forEach(symbols::remove);
    return symbols.stream().findFirst();
  }

  private static int entry(Function function, Integer line) {
    if (line == null) {
      throw new Unproved(Origin.of(function.site()), "has no symbol for this function");
    }
    return line;
  }
}
