// The little of WebGL's bookkeeping that the viewer needs.

// A program whose uniforms are set by name; names that it lacks are passed over.
class Program {
  constructor(gl, vertex, fragment, variant = "PLAIN") {
    [this.gl, this.program] = [gl, gl.createProgram()];
    const shaders = [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]].map(([type, source]) => {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, `${COMMON}#define ${variant}\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
      return shader;
    });
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
      throw new Error([gl.getProgramInfoLog(this.program), ...logs].join(" "));
    }
    this.setters = new Map();
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = gl.getActiveUniform(this.program, i);
      const place = gl.getUniformLocation(this.program, name);
      const setter = {
        [gl.FLOAT]: (value) => gl.uniform1f(place, value),
        [gl.FLOAT_VEC2]: (value) => gl.uniform2fv(place, value),
        [gl.FLOAT_VEC3]: (value) => gl.uniform3fv(place, value),
        [gl.FLOAT_VEC4]: (value) => gl.uniform4fv(place, value),
        [gl.FLOAT_MAT3]: (rows) => gl.uniformMatrix3fv(place, true, rows),
      }[type];
      this.setters.set(name.replace("[0]", ""), setter ?? ((value) => gl.uniform1i(place, value)));
    }
  }

  use(...sets) {
    this.gl.useProgram(this.program);
    for (const uniforms of sets) {
      for (const name in uniforms) this.setters.get(name)?.(uniforms[name]);
    }
  }
}

function newBuffer(gl, target, contents) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, contents, gl.STATIC_DRAW);
  return buffer;
}

function newTexture(gl, format, [width, height]) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

// A vertex array over records of `fields`, each a count and a type.
function newArray(gl, contents, fields, divisor) {
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  newBuffer(gl, gl.ARRAY_BUFFER, contents);
  const sizes = fields.map(([count, type]) => count * (type === gl.FLOAT ? 4 : 1));
  const stride = sizes.reduce((sum, size) => sum + size);
  let offset = 0;
  fields.forEach(([count, type], i) => {
    gl.enableVertexAttribArray(i);
    gl.vertexAttribPointer(i, count, type, true, stride, offset);
    gl.vertexAttribDivisor(i, divisor);
    offset += sizes[i];
  });
  return array;
}

// The buffers that bodies are drawn into: colour, number, normal and depth.
class Target {
  constructor(gl, size) {
    [this.gl, this.size, this.frame] = [gl, size, gl.createFramebuffer()];
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.frame);
    const colours = [0, 1, 2].map((i) => gl.COLOR_ATTACHMENT0 + i);
    this.textures = [...colours, gl.DEPTH_STENCIL_ATTACHMENT].map((attachment, i) => {
      const texture = newTexture(gl, i < 3 ? gl.RGBA8 : gl.DEPTH24_STENCIL8, size);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
      return texture;
    });
    gl.drawBuffers(colours);
    gl.readBuffer(colours[1]);
  }

  begin() {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.frame);
    gl.viewport(0, 0, ...this.size);
    [[1, 1, 1, 1], [0, 0, 0, 0], [0.5, 0.5, 1, 0]].forEach((own, i) => gl.clearBufferfv(gl.COLOR, i, own));
    gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 1, 0);
  }

  // The body at a share of the width and of the height, or -1.
  bodyAt(x, y) {
    const [gl, pixel] = [this.gl, new Uint8Array(4)];
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.frame);
    gl.readPixels(x * this.size[0], (1 - y) * this.size[1], 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return pixel[3] > 0 ? pixel[0] + (pixel[1] << 8) + (pixel[2] << 16) - 1 : -1;
  }

  release() {
    this.textures.forEach((texture) => this.gl.deleteTexture(texture));
    this.gl.deleteFramebuffer(this.frame);
  }
}
