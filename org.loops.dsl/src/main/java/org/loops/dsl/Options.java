package org.loops.dsl;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.driver.AssemblyOptions;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.frontend.FrontEnd;
import org.loops.dsl.frontend.Sources;

/**
 * All that a compilation depends on, apart from the source files. {@link #builder} makes one.
 *
 * @param slice the functions to compile; none means all
 * @param verify whether each pass's result is checked for faults of loopc's own
 * @param safety present if the export functions must be proved safe
 * @param validation present if the assembly must be proved against the source
 * @param declaresPointers whether callers are told of the pointers that the safety check finds
 */
public record Options(
    FrontEnd.Options source,
    List<String> slice,
    Expansion.AutoSpill autoSpill,
    boolean optimise,
    AssemblyOptions target,
    Set<Product> products,
    Warnings warnings,
    boolean verify,
    Optional<SafetyChecker.Request> safety,
    Optional<Validation.Request> validation,
    boolean declaresPointers) {

  /** Without the safety check and the validator. */
  public Options(
      FrontEnd.Options source,
      List<String> slice,
      Expansion.AutoSpill autoSpill,
      boolean optimise,
      AssemblyOptions target,
      Set<Product> products,
      Warnings warnings,
      boolean verify) {
    this(
        source,
        slice,
        autoSpill,
        optimise,
        target,
        products,
        warnings,
        verify,
        Optional.empty(),
        Optional.empty(),
        false);
  }

  /** Starts from the command line's defaults, with no product. */
  public static Builder builder() {
    return new Builder();
  }

  public static Options checking(FrontEnd.Options source, Warnings warnings) {
    return builder().source(source).warnings(warnings).build();
  }

  public Options withSafety(Optional<SafetyChecker.Request> request) {
    return toBuilder().safety(request).build();
  }

  public Builder toBuilder() {
    return builder()
        .source(source)
        .slice(slice)
        .autoSpill(autoSpill)
        .optimise(optimise)
        .target(target)
        .products(products)
        .warnings(warnings)
        .verify(verify)
        .safety(safety)
        .validation(validation)
        .declaresPointers(declaresPointers);
  }

  /** Each method sets the option of its name. */
  public static final class Builder {
    private Map<String, Path> libraries = Map.of();
    private Map<String, String> params = Map.of();
    private boolean strict;
    private Sources sources = Sources.DISK;
    private List<String> slice = List.of();
    private Expansion.AutoSpill autoSpill = Expansion.AutoSpill.NONE;
    private boolean optimise = true;
    private AssemblyOptions target = AssemblyOptions.DEFAULT;
    private Set<Product> products = Set.of();
    private Warnings warnings = Warnings.DEFAULT;
    private boolean verify;
    private Optional<SafetyChecker.Request> safety = Optional.empty();
    private Optional<Validation.Request> validation = Optional.empty();
    private boolean declaresPointers;

    private Builder() {}

    private Builder source(FrontEnd.Options source) {
      return libraries(source.libraries())
          .strict(source.strict())
          .sources(source.sources())
          .params(source.params());
    }

    public Builder libraries(Map<String, Path> libraries) {
      this.libraries = Map.copyOf(libraries);
      return this;
    }

    public Builder params(Map<String, String> params) {
      this.params = Map.copyOf(params);
      return this;
    }

    public Builder strict(boolean strict) {
      this.strict = strict;
      return this;
    }

    public Builder sources(Sources sources) {
      this.sources = sources;
      return this;
    }

    public Builder slice(List<String> slice) {
      this.slice = List.copyOf(slice);
      return this;
    }

    public Builder autoSpill(Expansion.AutoSpill autoSpill) {
      this.autoSpill = autoSpill;
      return this;
    }

    public Builder optimise(boolean optimise) {
      this.optimise = optimise;
      return this;
    }

    public Builder target(AssemblyOptions target) {
      this.target = target;
      return this;
    }

    public Builder products(Set<Product> products) {
      this.products = Set.copyOf(products);
      return this;
    }

    public Builder warnings(Warnings warnings) {
      this.warnings = warnings;
      return this;
    }

    public Builder verify(boolean verify) {
      this.verify = verify;
      return this;
    }

    public Builder safety(Optional<SafetyChecker.Request> safety) {
      this.safety = safety;
      return this;
    }

    public Builder checkSafety() {
      return safety(Optional.of(SafetyChecker.Request.DEFAULT));
    }

    public Builder validation(Optional<Validation.Request> validation) {
      this.validation = validation;
      return this;
    }

    public Builder validate() {
      return validation(Optional.of(Validation.Request.DEFAULT));
    }

    public Builder declaresPointers(boolean declaresPointers) {
      this.declaresPointers = declaresPointers;
      return this;
    }

    public Options build() {
      var source = new FrontEnd.Options(libraries, strict, sources, params);
      return new Options(
          source,
          slice,
          autoSpill,
          optimise,
          target,
          products,
          warnings,
          verify,
          safety,
          validation,
          declaresPointers);
    }
  }
}
