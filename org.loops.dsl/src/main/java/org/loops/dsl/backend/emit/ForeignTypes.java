package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.ir.Type;

/** What C and Rust need to be told to call a target's export functions, under one convention. */
public interface ForeignTypes {
  /** What stands before each prototype. */
  String attribute();

  /** The header that declares the vector types. */
  String vectorHeader();

  String vector(int bits);

  /** What follows {@code extern} in Rust. */
  String rustAbi();

  /** As Rust's test of the processor spells it. */
  String rustFeature(Feature feature);

  /** What C and Rust cannot do, if they cannot call a function of these types. */
  Optional<String> obstacle(List<Type> parameters, List<Type.Word> results);
}
