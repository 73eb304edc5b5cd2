package org.loops.dsl.backend.emit;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.ir.Type;

/** What C needs to be told to call a target's export functions, under one convention. */
public interface CTypes {
  /** What stands before each prototype. */
  String attribute();

  /** The header that declares the vector types. */
  String vectorHeader();

  String vector(int bits);

  /** What C cannot do, if it cannot call a function of these types. */
  Optional<String> obstacle(List<Type> parameters, List<Type.Word> results);
}
