// Declarations that stand in for Unreal's, so that the plugin's sources can be compiled and linted. They have only what
// the plugin uses, and nothing is defined or run. bindings/test unreal cuts this into a header at each "File:" line, so
// that a missing include is an error.

// File: CoreMinimal.h
#include <cstdint>
#include <initializer_list>

using int16 = int16_t;
using int32 = int32_t;
using int64 = long long;
using uint8 = uint8_t;
using uint16 = uint16_t;
using uint32 = uint32_t;
using uint64 = unsigned long long;
using TCHAR = char16_t;
enum { INDEX_NONE = -1 };

// The engine's macros with common names, which no header of ours may use.
#define check(Condition) static_assert(false, "check is a macro in Unreal")
#define verify(Condition) static_assert(false, "verify is a macro in Unreal")
#define ensure(Condition) static_assert(false, "ensure is a macro in Unreal")
#define PI (3.14F)

#define TRACERLINE_API
#define TRACERLINEABILITIES_API
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END
#define TEXT(Literal) u##Literal
const char* TCHAR_TO_UTF8(const TCHAR* Text);
const TCHAR* UTF8_TO_TCHAR(const char* Text);

// The header tool is not run. Each base class names itself as Super instead.
#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
#define GENERATED_BODY() static class UScriptStruct* StaticStruct();

enum class ELogVerbosity { Error, Warning, Log, Verbose };
template <typename... Arguments> void WriteLog(int Category, ELogVerbosity, const TCHAR* Format, Arguments...);
#define DECLARE_LOG_CATEGORY_EXTERN(Name, Default, Most) extern int Name
#define DEFINE_LOG_CATEGORY(Name) int Name
#define UE_LOG(Category, Verbosity, ...) WriteLog(Category, ELogVerbosity::Verbosity, __VA_ARGS__)

struct FMath {
    template <typename T> static T Min(T A, T B);
    template <typename T> static T Clamp(T Value, T Least, T Most);
};

struct FString {
    FString(const TCHAR* Text);
    const TCHAR* operator*() const;
};

struct FName {
    FName();
    FName(const TCHAR* Text);
    bool IsNone() const;
    FString ToString() const;
};

struct FText {
    static FText FromString(const FString& Text);
};

struct FRotator;
struct FVector {
    static const FVector ZeroVector, OneVector;
    double X, Y, Z;
    FVector();
    FVector(double InX, double InY, double InZ);
    FVector operator+(const FVector&) const;
    FVector operator-(const FVector&) const;
    FVector operator*(const FVector&) const;
    FVector operator*(double) const;
    FVector operator-() const;
    FVector GetAbs() const;
    bool IsZero() const;
    bool IsNearlyZero(double Tolerance) const;
    double Size() const;
    FRotator Rotation() const;
    static double Dist(const FVector&, const FVector&);
};

struct FQuat {
    static const FQuat Identity;
    double X, Y, Z, W;
};

struct FRotator {
    FVector Vector() const;
    FQuat Quaternion() const;
};

struct FBox {
    FVector Min, Max;
    uint8 IsValid;
    FVector GetCenter() const;
    FVector GetSize() const;
};

struct FTransform {
    static const FTransform Identity;
    FVector GetLocation() const;
    FQuat GetRotation() const;
    FVector GetScale3D() const;
    FVector TransformPosition(const FVector&) const;
};

template <typename T> class TArray {
public:
    TArray();
    TArray(const T* First, int32 Count);
    int32 Num() const;
    bool IsEmpty() const;
    bool IsValidIndex(int32 Index) const;
    bool Contains(const T& Item) const;
    const T* GetData() const;
    T& operator[](int32 Index);
    const T& operator[](int32 Index) const;
    int32 Add(const T& Item);
    int32 AddUnique(const T& Item);
    void Append(const T* First, int32 Count);
    int32 RemoveSwap(const T& Item);
    void RemoveAt(int32 Index);
    void Reset();
    template <typename Predicate> const T* FindByPredicate(Predicate Matches) const {
        return Matches(*begin()) ? begin() : nullptr;
    }
    const T* begin() const;
    const T* end() const;
};

template <typename K, typename V> class TMap {
public:
    struct FPair {
        K Key;
        V Value;
    };
    struct TIterator {
        explicit operator bool() const;
        TIterator& operator++();
        V& Value();
        void RemoveCurrent();
    };
    V& Add(const K& Key, const V& Value);
    const V* Find(const K& Key) const;
    V FindRef(const K& Key) const;
    bool Contains(const K& Key) const;
    const V& operator[](const K& Key) const;
    void Reset();
    TIterator CreateIterator();
    const FPair* begin() const;
    const FPair* end() const;
};

template <typename T> struct TUniquePtr {
    T* Get() const;
    void Reset();
};
template <typename T, typename... Arguments> TUniquePtr<T> MakeUnique(Arguments&... Given) {
    const T Made(Given...);
    return {};
}

template <typename T> struct TSharedPtr { T& operator*() const; };

template <typename... Parameters> struct TMulticastDelegate {
    void Broadcast(Parameters...) const;
    template <typename T> void AddUObject(T* Object, void (T::*Method)(Parameters...));
    void RemoveAll(const void* Object);
};
template <typename... Parameters> struct TDynamicMulticastDelegate {
    void Broadcast(Parameters...) const;
    bool IsBound() const;
    template <typename T> void AddDynamic(T* Object, void (T::*Method)(Parameters...));
};
#define DECLARE_MULTICAST_DELEGATE_OneParam(Name, A) using Name = TMulticastDelegate<A>
#define DECLARE_MULTICAST_DELEGATE_TwoParams(Name, A, B) using Name = TMulticastDelegate<A, B>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE(Name) using Name = TDynamicMulticastDelegate<>
#define DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(Name, A, Called) using Name = TDynamicMulticastDelegate<A>

class FArchive;
class UClass;
class UPackageMap;
template <typename T> struct TStructOpsTypeTraitsBase2 {};
template <typename T> struct TStructOpsTypeTraits;

// File: UObject/WeakObjectPtrTemplates.h
#include "CoreMinimal.h"

template <typename T> struct TWeakObjectPtr {
    TWeakObjectPtr();
    TWeakObjectPtr(T* Object);
    T* Get() const;
    T* operator->() const;
    bool IsValid() const;
};

// File: Templates/SubclassOf.h
#include "CoreMinimal.h"

template <typename T> struct TSubclassOf {
    TSubclassOf();
    TSubclassOf(UClass* Class);
    UClass* Get() const;
};

// File: UObject/Object.h
#include "UObject/WeakObjectPtrTemplates.h"

template <typename T> struct TObjectPtr {
    TObjectPtr();
    TObjectPtr(T* Object);
    T* Get() const;
    T* operator->() const;
    operator T*() const;
};

template <typename T> struct TSoftObjectPtr { T* LoadSynchronous() const; };

enum class EDataValidationResult : uint8 { Invalid, Valid, NotValidated };
class FDataValidationContext;
class FLifetimeProperty;
class FObjectInitializer;
class UWorld;

class UObject {
public:
    virtual ~UObject();
    static UClass* StaticClass();
    uint32 GetUniqueID() const;
    FString GetName() const;
    virtual UWorld* GetWorld() const;
    virtual EDataValidationResult IsDataValid(FDataValidationContext& Context) const;
    virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const;
    template <typename T> T* CreateDefaultSubobject(FName Name);
};

bool IsValid(const UObject* Object);
template <typename T> const T* GetDefault();
template <typename T> T* NewObject(UObject* Outer);
// Both types must be complete, as they must in the engine.
template <typename T, typename From> T* Cast(From* Object) { return dynamic_cast<T*>(Object); }
template <typename T, typename From> const T* Cast(const From* Object) { return dynamic_cast<const T*>(Object); }

// File: Misc/DataValidation.h
#include "CoreMinimal.h"

class FDataValidationContext {
public:
    void AddError(const FText& Text);
};

// File: Modules/ModuleManager.h
class FDefaultModuleImpl {};
#define IMPLEMENT_MODULE(Class, Name) Class Module##Name;

// File: Misc/AutomationTest.h
#include "CoreMinimal.h"

enum class EAutomationTestFlags { EditorContext, ProductFilter };
EAutomationTestFlags operator|(EAutomationTestFlags, EAutomationTestFlags);

class FAutomationTestBase {
public:
    bool TestTrue(const TCHAR* What, bool Value);
    bool TestEqual(const TCHAR* What, double Actual, double Expected, double Tolerance);
};
#define IMPLEMENT_SIMPLE_AUTOMATION_TEST(Class, Name, Flags) \
    class Class : public FAutomationTestBase {               \
        auto GetTestFlags() const { return Flags; }          \
        bool RunTest(const FString& Parameters);             \
    };
