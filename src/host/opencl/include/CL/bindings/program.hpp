/* Programs, kernels and their arguments. */
namespace cl {

class NDRange {
#ifdef __CL_FIRST_BINDINGS
  enum { unused = 0 };
#else
  enum { unused = 1 };
#endif
  size_type sizes_[3], dimensions_;

public:
  NDRange() : sizes_{0, 0, 0}, dimensions_(0) {}
  NDRange(size_type x) : sizes_{x, unused, unused}, dimensions_(1) {}
  NDRange(size_type x, size_type y) : sizes_{x, y, unused}, dimensions_(2) {}
  NDRange(size_type x, size_type y, size_type z) : sizes_{x, y, z}, dimensions_(3) {}
  template <size_type N> NDRange(const array<size_type, N> &sizes) : sizes_{unused, unused, unused}, dimensions_(N) {
    for (size_type i = 0; i < N; i++) sizes_[i] = sizes[i];
  }
  operator const size_type *() const { return sizes_; }
  size_type dimensions() const { return dimensions_; }
  size_type size() const { return dimensions_ * sizeof(size_type); }
  size_type *get() { return sizes_; }
  const size_type *get() const { return sizes_; }
};

static const NDRange NullRange;

struct LocalSpaceArg {
  size_type size_;
};

inline LocalSpaceArg Local(size_type size) { return {size}; }
#ifdef __CL_FIRST_BINDINGS
inline LocalSpaceArg __local(size_type size) { return {size}; }
#endif

class Kernel : public detail::Wrapper<cl_kernel> {
public:
  __CL_WRAPS(Kernel, Wrapper)
  Kernel(const Program &program, const char *name, cl_int *err = 0);
  Kernel(const Program &program, const string &name, cl_int *err = 0) : Kernel(program, name.c_str(), err) {}
  __CL_QUERIES(getInfo, clGetKernelInfo, object_)
  __CL_QUERIES_ABOUT(getArgInfo, clGetKernelArgInfo, cl_uint, about)
  __CL_QUERIES_ABOUT(getWorkGroupInfo, clGetKernelWorkGroupInfo, const Device &, about())
  template <class T> cl_int getSubGroupInfo(const Device &device, cl_uint name, const NDRange &range, T *param) const {
    return __CL_CALL(clGetKernelSubGroupInfo, object_, device(), name, range.size(), range.get(), sizeof(T), param, 0);
  }
  template <cl_uint name> size_type getSubGroupInfo(const Device &device, const NDRange &range, cl_int *err = 0) const {
    size_type param = 0;
    detail::tell(getSubGroupInfo(device, name, range, &param), err);
    return param;
  }
  template <class T> cl_int setArg(cl_uint index, const T &value) {
    return __CL_CALL(clSetKernelArg, object_, index, sizeof(T), &value);
  }
  cl_int setArg(cl_uint index, const LocalSpaceArg &local) { return setArg(index, local.size_, 0); }
  cl_int setArg(cl_uint index, size_type size, const void *value) {
    return __CL_CALL(clSetKernelArg, object_, index, size, value);
  }
  Kernel clone() {
    cl_int status;
    Kernel twin(::clCloneKernel(object_, &status));
    detail::checked(status, "clCloneKernel");
    return twin;
  }
#ifdef __CL_FIRST_BINDINGS
  class KernelFunctor bind(const CommandQueue &queue, const NDRange &offset, const NDRange &global, const NDRange &local);
  class KernelFunctor bind(const CommandQueue &queue, const NDRange &global, const NDRange &local);
#endif
};

typedef vector<std::pair<Device, string> > BuildLogType;

#ifdef __CL_THROWS
/* Every program that builds can throw this, so the vector, which is long to compile, is left to those that ask for it. */
class BuildError : public Error {
  string log_;
  bool hasLog_ = false;
  /* From a program that throws one itself. The copies share it, and it is never freed. */
  const BuildLogType *given_ = 0;

  friend class Program;
  BuildError(cl_int err, const char *call) : Error(err, call) {}

public:
  BuildError(cl_int err, const char *call, const BuildLogType &logs) : Error(err, call), given_(new BuildLogType(logs)) {}
  BuildLogType getBuildLog() const { return given_ ? *given_ : BuildLogType(hasLog_, {Device::getDefault(), log_}); }
};
#endif

namespace detail {

/* Options may be a C string, `NULL` or a `string`. */
struct Options {
  const char *text;
  Options(const char *text = 0) : text(text) {}
  Options(const string &text) : text(text.c_str()) {}
};

}  // namespace detail

class Program : public detail::Wrapper<cl_program> {
  typedef void (*Notify)(cl_program, void *);

  template <class T> static const char *textOf(const T &whole) { return (const char *)whole.data(); }
  template <class T> static size_type sizeOf(const T &whole) { return whole.size(); }
  template <class T> static const char *textOf(const std::pair<T, size_type> &pair) { return (const char *)pair.first; }
  template <class T> static size_type sizeOf(const std::pair<T, size_type> &pair) { return pair.second; }

  template <class T> struct Parts {
    std::unique_ptr<const char *[]> texts;
    std::unique_ptr<size_type[]> sizes;
    Parts(const vector<T> &parts) : texts(new const char *[parts.size()]), sizes(new size_type[parts.size()]) {
      for (size_type i = 0; i < parts.size(); i++) texts[i] = textOf(parts[i]), sizes[i] = sizeOf(parts[i]);
    }
  };

  cl_int built(cl_int status, const char *call) const {
#ifdef __CL_THROWS
    if (status == CL_SUCCESS) return status;
    BuildError error(status, call);
    if ((error.hasLog_ = object_)) getBuildInfo(Device::getDefault(), CL_PROGRAM_BUILD_LOG, &error.log_);
    throw error;
#endif
    return detail::checked(status, call);
  }

public:
#if defined(__CL_FIRST_BINDINGS) || defined(CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY)
  typedef vector<std::pair<const char *, size_type> > Sources;
  typedef vector<std::pair<const void *, size_type> > Binaries;
#else
  typedef vector<string> Sources;
  typedef vector<vector<unsigned char> > Binaries;
#endif

  __CL_WRAPS(Program, Wrapper)
  Program(const Context &context, const string &source, bool builds = false, cl_int *err = 0) {
    const char *text = source.c_str();
    size_type size = source.size();
    __CL_CREATE(clCreateProgramWithSource, context(), 1, &text, &size);
    if (status == CL_SUCCESS && builds) detail::tell(build(), err);
  }
  Program(const string &source, bool builds = false, cl_int *err = 0)
      : Program(Context::getDefault(), source, builds, err) {}
  Program(const Context &context, const Sources &sources, cl_int *err = 0) {
    Parts<Sources::value_type> parts(sources);
    __CL_CREATE(clCreateProgramWithSource, context(), sources.size(), parts.texts.get(), parts.sizes.get());
  }
  Program(const Sources &sources, cl_int *err = 0) : Program(Context::getDefault(), sources, err) {}
  Program(const Context &context, const vector<Device> &devices, const Binaries &binaries,
          vector<cl_int> *binaryStatus = 0, cl_int *err = 0) {
    Parts<Binaries::value_type> parts(binaries);
    if (binaryStatus) binaryStatus->resize(devices.size());
    __CL_CREATE(clCreateProgramWithBinary, context(), devices.size(), detail::handles(devices), parts.sizes.get(),
                (const unsigned char **)parts.texts.get(), binaryStatus ? binaryStatus->data() : 0);
  }
  Program(const Context &context, const vector<Device> &devices, const string &kernelNames, cl_int *err = 0) {
    __CL_CREATE(clCreateProgramWithBuiltInKernels, context(), devices.size(), detail::handles(devices), kernelNames.c_str());
  }

  cl_int build(const vector<Device> &devices, detail::Options options = {}, Notify notify = 0, void *data = 0) const {
    return built(::clBuildProgram(object_, devices.size(), detail::handles(devices), options.text, notify, data), "clBuildProgram");
  }
  cl_int build(const Device &device, detail::Options options = {}, Notify notify = 0, void *data = 0) const {
    return built(::clBuildProgram(object_, 1, &device(), options.text, notify, data), "clBuildProgram");
  }
  cl_int build(const char *options = 0, Notify notify = 0, void *data = 0) const {
    return built(::clBuildProgram(object_, 0, 0, options, notify, data), "clBuildProgram");
  }
  cl_int build(const string &options, Notify notify = 0, void *data = 0) const {
    return build(options.c_str(), notify, data);
  }
  cl_int compile(detail::Options options = {}, Notify notify = 0, void *data = 0) const {
    return built(::clCompileProgram(object_, 0, 0, options.text, 0, 0, 0, notify, data), "clCompileProgram");
  }
  cl_int compile(detail::Options options, const vector<Program> &headers, const vector<string> &names, Notify notify = 0,
                 void *data = 0) const {
    return compile(options, vector<Device>(), headers, names, notify, data);
  }
  cl_int compile(detail::Options options, const vector<Device> &devices, const vector<Program> &headers = {},
                 const vector<string> &names = {}, Notify notify = 0, void *data = 0) const {
    Parts<string> parts(names);
    return built(::clCompileProgram(object_, devices.size(), detail::handles(devices), options.text, headers.size(),
                                    detail::handles(headers), names.empty() ? 0 : parts.texts.get(), notify, data),
                 "clCompileProgram");
  }
  cl_int createKernels(vector<Kernel> *kernels) {
    return detail::checked(detail::list(kernels, ::clCreateKernelsInProgram, object_), "clCreateKernelsInProgram");
  }

  __CL_QUERIES(getInfo, clGetProgramInfo, object_)
  __CL_QUERIES_ABOUT(getBuildInfo, clGetProgramBuildInfo, const Device &, about())
  template <cl_uint name>
  vector<std::pair<Device, typename detail::Answer<name>::type> > getBuildInfo(cl_int *err = 0) const {
    Device device = Device::getDefault();
    return {{device, getBuildInfo<name>(device, err)}};
  }
};

inline Kernel::Kernel(const Program &program, const char *name, cl_int *err) {
  __CL_CREATE(clCreateKernel, program(), name);
}

namespace detail {

inline Program link(cl_uint length, const cl_program *inputs, const char *options, void (*notify)(cl_program, void *),
                    void *data, cl_int *err) {
  cl_context context = 0;
  if (length) __CL_CALL(clGetProgramInfo, inputs[0], CL_PROGRAM_CONTEXT, sizeof context, &context, 0);
  cl_int status;
  Program linked(::clLinkProgram(context, 0, 0, options, length, inputs, notify, data, &status));
  checked(status, "clLinkProgram", err);
  return linked;
}

}  // namespace detail

inline Program linkProgram(const vector<Program> &inputs, detail::Options options = {}, void (*notify)(cl_program, void *) = 0,
                           void *data = 0, cl_int *err = 0) {
  return detail::link(inputs.size(), detail::handles(inputs), options.text, notify, data, err);
}

inline Program linkProgram(const Program &first, const Program &second, detail::Options options = {},
                           void (*notify)(cl_program, void *) = 0, void *data = 0, cl_int *err = 0) {
  cl_program inputs[] = {first(), second()};
  return detail::link(2, inputs, options.text, notify, data, err);
}

}  // namespace cl
